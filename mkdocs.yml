site_name: argusim
site_dir: build/site
strict: true
use_directory_urls: false  # so that the built site also opens from a folder
exclude_docs: "*.py"
hooks:
  - docs/hooks.py  # It makes the home page from README.md.
  - docs/catalogue_hook.py
  - docs/rules_hook.py
watch: [README.md]

nav:
  - Home: index.md
  - Getting started:
      - tutorial.md
      - choosing.md
      - records.md
      - language-models.md
  - Writing a case:
      - scenarios.md
      - beliefs.md
      - privacy.md
      - disclosure.md
      - strategies.md
  - Running it:
      - playing.md
      - live.md
      - processes.md
      - societies.md
      - populations.md
      - experiments.md
      - studies.md
  - Reading the result:
      - explanations.md
      - report.md
      - analysis.md
      - exports.md
      - logs.md
  - Protocols:
      - inquiry.md
      - parsons.md
      - speech-acts.md
      - plan-critique.md
      - games.md
      - persuasion.md
      - turns.md
  - Logics:
      - delp.md
      - classical.md
      - aspic.md
      - frameworks.md
  - Extending:
      - extending.md
      - logics.md
      - architecture.md
  - Reference:
      - terms.md
      - rules.md
      - reference-sim.md
      - reference-agents.md
      - reference-protocols.md
      - performance.md
      - CHANGELOG.md

theme:
  name: readthedocs
  highlightjs: false  # Code is coloured at build time, so the site fetches nothing.
  navigation_depth: 3
extra_css: [site.css]

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - pymdownx.highlight: { noclasses: true }
  - pymdownx.superfences
  - toc: { permalink: true, toc_depth: 3 }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            allow_inspection: false
            filters: public
            members_order: source
            heading_level: 3
            merge_init_into_class: true
            separate_signature: true
            show_attribute_values: false
            show_labels: false
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
            signature_crossrefs: true
