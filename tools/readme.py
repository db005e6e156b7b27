"""Write README.md and its picture from the home page. With --check, fail if they are stale."""

import base64
import json
import re
import sys
from pathlib import Path

HOME = Path("nbs/index.ipynb")
PICTURE = Path("nbs/readme.png")
README = Path("README.md")


def files_from_home() -> dict[Path, bytes]:
    files = {}
    parts = []
    for cell in json.loads(HOME.read_bytes())["cells"]:
        source = "".join(cell["source"])
        if cell["cell_type"] == "markdown":
            parts.append(source)
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if "image/png" in data:
                files[PICTURE] = base64.b64decode("".join(data["image/png"]))
                alt_text = re.findall(r'#\| fig-alt: "(.*)"', source)[0]
                parts.append(f"![{alt_text}]({PICTURE.name})")
            elif "text/markdown" in data:
                parts.append("".join(data["text/markdown"]).strip())

    local_link = r"\]\((?!https?:|#)"
    text = re.sub(local_link, "](nbs/", "\n\n".join(parts))
    files[README] = f"<!-- Made from {HOME.as_posix()} by `make export`. -->\n\n{text}\n".encode()
    return files


for path, content in files_from_home().items():
    if "--check" not in sys.argv:
        path.write_bytes(content)
    elif not path.exists() or path.read_bytes() != content:
        sys.exit(f"{path} differs from {HOME}. Run make export.")
