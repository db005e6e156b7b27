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
      - guides/01_tour.ipynb
      - section: 1. Label graphs
        contents:
          - 01_graphs/00_one_example.ipynb
          - 01_graphs/01_taxonomy.ipynb
          - 01_graphs/02_wordnet.ipynb
          - 01_graphs/03_label_graph.ipynb
          - 01_graphs/04_walks.ipynb
          - 01_graphs/05_context.ipynb
          - 01_graphs/18_links.ipynb
      - section: 2. Episodes, and how to measure a gain
        contents:
          - 05_analysis/00_measuring.ipynb
          - 02_data/02_episodes.ipynb
          - 04_learners/01_contract.ipynb
          - 10_basics/05_intervals.ipynb
          - 05_analysis/02_arms.ipynb
          - 05_analysis/05_hardness.ipynb
      - section: 3. Shen et al.'s graph loss
        contents:
          - 04_learners/regularized/00_overview.ipynb
          - 01_graphs/06_loss.ipynb
          - 04_learners/regularized/01_penalty.ipynb
          - 04_learners/regularized/02_finetune.ipynb
          - 04_learners/regularized/03_protonet.ipynb
          - 04_learners/regularized/04_leo.ipynb
          - 04_learners/regularized/05_sgm.ipynb
          - 08_experiments/shen/01_synthetic.ipynb
          - 08_experiments/shen/02_mini_imagenet.ipynb
          - 08_experiments/shen/03_imagenet_fs.ipynb
      - section: 4. Garcia and Bruna's GNN
        contents:
          - 04_learners/gnn/00_overview.ipynb
          - 04_learners/gnn/01_example_graph.ipynb
          - 04_learners/gnn/02_network.ipynb
          - 04_learners/gnn/03_active.ipynb
          - 04_learners/gnn/04_equivalences.ipynb
          - 08_experiments/gnn/01_claims.ipynb
      - section: 5. The prior
        contents:
          - 04_learners/prior/00_overview.ipynb
          - 01_graphs/07_kernels.ipynb
          - 04_learners/prior/01_process.ipynb
          - 04_learners/prior/02_likelihood.ipynb
          - 04_learners/prior/03_learner.ipynb
          - 04_learners/prior/07_trust.ipynb
          - 08_experiments/ours/01_prior.ipynb
      - section: 6. The classifier
        contents:
          - 07_classifier/00_classifier.ipynb
          - 07_classifier/01_corpus.ipynb
          - 07_classifier/02_space.ipynb
          - 07_classifier/03_votes.ipynb
          - 07_classifier/signals/01_catalog.ipynb
          - 07_classifier/signals/06_ancestors.ipynb
          - 01_graphs/13_passages.ipynb
          - 07_classifier/signals/09_weak_labels.ipynb
          - 07_classifier/signals/10_words.ipynb
          - 07_classifier/05_blend.ipynb
          - 07_classifier/06_cross_validation.ipynb
          - 07_classifier/10_day_zero.ipynb
          - 07_classifier/07_calibration.ipynb
          - 07_classifier/08_fit.ipynb
          - 07_classifier/09_decisions.ipynb
          - 07_classifier/11_label_sets.ipynb
      - section: 7. Teaching the encoder
        contents: "11_tuning/*.ipynb"
      - section: Results
        contents:
          - {text: The results in brief, href: results.ipynb}
          - "results/*.ipynb"
      - speed.ipynb
      - {section: Guides, contents: "guides/*.ipynb"}
      - section: Reference
        contents:
          - reference/index.ipynb
          - {section: Python, contents: "reference/python/*.ipynb"}
          - {section: Commands, contents: "reference/commands/*.ipynb"}
          - {section: File formats, contents: "reference/formats/*.ipynb"}
      - contributing.ipynb
      - {section: Appendix, contents: auto}
