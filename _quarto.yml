project:
  output-dir: _docs
  resources: ["fonts/*"]

format:
  html:
    theme: default # the other themes fetch their fonts from Google
    css: styles.css
    toc: true
    html-math-method: mathml
    code-overflow: wrap
    grid:
      body-width: 980px
      sidebar-width: 280px

website:
  title: fsgraph
  page-navigation: true
  search: true
  sidebar:
    style: docked
    collapse-level: 1
    contents:
      - {text: Home, href: index.ipynb}
      - {section: Guides, contents: "guides/*.ipynb"}
      - results.ipynb
      - speed.ipynb
      - section: Reference
        contents:
          - reference/index.ipynb
          - {section: Python, contents: "reference/python/*.ipynb"}
          - {section: Commands, contents: "reference/commands/*.ipynb"}
          - {section: File formats, contents: "reference/formats/*.ipynb"}
      - "---"
      - {section: Label graphs, contents: "01_graphs/*.ipynb"}
      - {section: What a learner is, contents: "04_learners/*.ipynb"}
      - {section: Graph regularization, contents: "04_learners/regularized/*.ipynb"}
      - {section: The few-shot GNN, contents: "04_learners/gnn/*.ipynb"}
      - {section: The prior, contents: "04_learners/prior/*.ipynb"}
      - {section: Transductive learners, contents: "04_learners/transductive/*.ipynb"}
      - {section: Baselines, contents: "04_learners/baselines/*.ipynb"}
      - {section: Measuring a gain, contents: "05_analysis/*.ipynb"}
      - {section: Training, contents: "06_training/*.ipynb"}
      - {section: The classifier, contents: "07_classifier/*.ipynb"}
      - {section: Living with a classifier, contents: "07_classifier/upkeep/*.ipynb"}
      - {section: Experiments, contents: "08_experiments/*.ipynb"}
      - "---"
      - {section: Data, contents: "02_data/*.ipynb"}
      - {section: Encoders, contents: "03_encoders/*.ipynb"}
      - {section: Taxonomy readers, contents: "01_graphs/readers/*.ipynb"}
      - {section: Inside the commands, contents: "09_commands/*.ipynb"}
      - {section: Basics, contents: "10_basics/*.ipynb"}
      - contributing.ipynb
