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
    # The order of the book, which tools/outline.py reads. A notebook that is not listed here
    # goes into the appendix, under its folder.
    contents:
      - {text: Home, href: index.ipynb}
      - {section: Guides, contents: "guides/*.ipynb"}
      - section: 1. Label graphs
        contents:
          - 01_graphs/01_taxonomy.ipynb
          - 01_graphs/02_wordnet.ipynb
          - 01_graphs/04_walks.ipynb
      - section: 2. Episodes, and how to measure a gain
        contents:
          - 02_data/02_episodes.ipynb
          - 05_analysis/01_evaluate.ipynb
          - 05_analysis/05_hardness.ipynb
      - section: 3. Shen et al.'s graph loss
        contents:
          - 01_graphs/06_loss.ipynb
          - 04_learners/regularized/02_finetune.ipynb
      - section: 4. Garcia and Bruna's GNN
        contents:
          - 04_learners/gnn/01_example_graph.ipynb
          - 04_learners/gnn/02_network.ipynb
      - section: 5. The prior
        contents:
          - 04_learners/prior/01_process.ipynb
          - 04_learners/prior/03_learner.ipynb
      - section: 6. The classifier
        contents:
          - 07_classifier/01_estimator.ipynb
          - 07_classifier/11_blend.ipynb
      - section: Results
        contents:
          - {text: Overview, href: results.ipynb}
          - "results/*.ipynb"
      - speed.ipynb
      - section: Reference
        contents:
          - reference/index.ipynb
          - {section: Python, contents: "reference/python/*.ipynb"}
          - {section: Commands, contents: "reference/commands/*.ipynb"}
          - {section: File formats, contents: "reference/formats/*.ipynb"}
      - contributing.ipynb
      - {section: Appendix, contents: auto}
