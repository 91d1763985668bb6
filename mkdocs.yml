site_name: scribblescope
site_dir: build/site
strict: true
use_directory_urls: false # so that the site also opens from a disk
theme:
  name: readthedocs
  highlightjs: false # it would be fetched from the web
  navigation_depth: 2
extra_css: [site.css]
hooks: [docs/hooks.py]
exclude_docs: |
  *.py
  __pycache__/
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
markdown_extensions: [pymdownx.highlight, pymdownx.superfences]
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            extensions: [docs/hooks.py:Examples]
            heading_level: 2
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_bases: false
            show_labels: false
            docstring_section_style: list
            inherited_members: true
            members_order: source
            merge_init_into_class: true
            filters: ["!^_"]
            docstring_options: { warn_missing_types: false }

nav:
  - index.md
  - Start: [teachers.md, researchers.md, install.md]
  - In a school: [scores.md, testing.md, importing.md, privacy.md]
  - In a lab: [studio.md, field-study.md, study-files.md, movement.md, stages.md, methods.md]
  - Reference: [commands.md, python.md, api.md, ink-formats.md, pictures.md]
  - Evidence: [scribble-model.md, figure-model.md, results.md, speed.md]
  - Project: [contributing.md, CHANGELOG.md]
