# Quarto and nbdev look for this file beside the notebooks. The real settings are at the top level.
project:
  type: website
metadata-files: [../_quarto.yml]
