"""Write README.md and its picture from the index notebook. With --check, fail if they are out of date."""

import base64
import json
import re
import sys
from pathlib import Path

files, parts = {}, []
for cell in json.loads(Path("nbs/index.ipynb").read_bytes())["cells"]:
    if cell["cell_type"] == "markdown":
        parts.append("".join(cell["source"]))
    for data in (output.get("data", {}) for output in cell.get("outputs", [])):
        if "image/png" in data:
            files[Path("nbs/readme.png")] = base64.b64decode("".join(data["image/png"]))
            parts.append("![Accuracy with and without the label graph](readme.png)")
        elif "text/markdown" in data:
            parts.append("".join(data["text/markdown"]).strip())
text = re.sub(r"\]\((?!https?:|#)", "](nbs/", "\n\n".join(parts))
files[Path("README.md")] = (
    f"<!-- Made from nbs/index.ipynb by `make export`. -->\n\n{text}\n".encode()
)

for path, content in files.items():
    if "--check" not in sys.argv:
        path.write_bytes(content)
    elif not path.exists() or path.read_bytes() != content:
        sys.exit(f"{path} differs from nbs/index.ipynb. Run make export.")
