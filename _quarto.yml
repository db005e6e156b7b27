project:
  output-dir: _docs

format:
  html:
    theme: cosmo
    css: styles.css
    toc: true
    html-math-method: mathml
    code-overflow: wrap
    grid:
      body-width: 980px

website:
  title: fsgraph
  page-navigation: true
  search: true
  sidebar:
    style: docked
    collapse-level: 1
    contents:
      - {text: Home, href: index.ipynb}
      - 00_tour.ipynb
      - 01_your_images.ipynb
      - 02_your_texts.ipynb
      - results.ipynb
      - speed.ipynb
      - {section: Graphs, contents: "01_graphs/*.ipynb"}
      - {section: Data, contents: "02_data/*.ipynb"}
      - {section: Learners, contents: "03_learners/*.ipynb"}
      - {section: Encoders, contents: "04_encoders/*.ipynb"}
      - {section: Training, contents: "05_training/*.ipynb"}
      - {section: Analysis, contents: "06_analysis/*.ipynb"}
      - {section: Experiments, contents: "07_experiments/*.ipynb"}
      - {section: Classifier and commands, contents: "08_front/*.ipynb"}
      - {section: Basics, contents: "09_basics/*.ipynb"}
      - contributing.ipynb
