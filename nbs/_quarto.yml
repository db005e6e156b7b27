# nbdev reads only this file. The real settings are at the top level.
project:
  type: website
metadata-files: [../_quarto.yml]
