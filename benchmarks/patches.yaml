# Changes to Flowfile for benchmarks/gate.py. A model wrote them, and their kinds are model-labelled.
# An edit is [file in the exporter's package, old text, new text], and is made wherever the old text stands.
format: 1
flowfile: 0.23.3
patches:
- id: cross-join-selects
  kind: fix
  node: cross_join
  entry: cross-join-select-ignored
  edits:
  - - transform_handlers.py
    - |-
      self._add_code(f"{var_name} = {left_df}.join({right_df}, how='cross')")
    - |-
      def side(frame, selects):
                  dropped = [s.old_name for s in selects if not s.keep]
                  renamed = {s.old_name: s.new_name for s in selects if s.keep and s.new_name and s.new_name != s.old_name}
                  frame += f".drop({dropped!r}, strict=False)" if dropped else ""
                  return frame + (f".rename({renamed!r}, strict=False)" if renamed else "")

              left = side(left_df, settings.cross_join_input.left_select.renames)
              right = side(right_df, settings.cross_join_input.right_select.renames)
              self._add_code(f"{var_name} = {left}.join({right}, how='cross')")

- id: pivot-count
  kind: fix
  node: pivot
  entry: pivot-count-includes-nulls
  edits:
  - &count-with-index
    - transform_handlers.py
    - |-
      f"    aggregate_function='{agg_func}'"
    - |-
      "    aggregate_function=" + {"count": "pl.element().count()"}.get(agg_func, repr(agg_func))
  - &count-without-index
    - transform_handlers.py
    - |-
      f'        aggregate_function="{agg_func}"'
    - |-
      "        aggregate_function=" + {"count": "pl.element().count()"}.get(agg_func, repr(agg_func))
- id: pivot-count-with-an-index-only
  kind: half
  node: pivot
  entry: pivot-count-includes-nulls
  edits: [*count-with-index]
- id: pivot-count-drops-null-rows
  kind: harmful
  node: pivot
  entry: pivot-count-includes-nulls
  edits:
  - *count-with-index
  - *count-without-index
  - [transform_handlers.py, '{input_df}.collect().pivot(', '{input_df}.drop_nulls({pivot_input.value_col!r}).collect().pivot(']

- id: output-formats
  kind: fix
  node: output
  entry: output-format-not-written
  edits:
  - - code_generator.py
    - &excel "            self._handle_output_excel(input_df, output_settings, settings.node_id)\n"
    - |2
                  self._handle_output_excel(input_df, output_settings, settings.node_id)
              elif output_settings.file_type in ("ndjson", "ipc", "avro"):
                  path, compression = self._py_path(output_settings.abs_file_path), output_settings.table_settings.compression
                  options = f", compression={compression!r}" if compression else ""
                  options += ", check_extension=False" * (output_settings.file_type == "ndjson")
                  write = f"{input_df}.collect().write_{output_settings.file_type}({path}{options})"
                  if output_settings.write_mode == "create":
                      self.imports.add("import os")
                      write = f"os.path.exists({path}) or {write}"
                  self._add_code(write)
  - - code_generator.py
    - "        elif output.file_type == \"parquet\":\n            compression = getattr("
    - |2-
              elif output.file_type in ("ndjson", "ipc", "avro") and output.write_mode != "create":
                  self._add_code(f"{var_name} = {source}.write_{output.file_type}({path}, compression={table.compression!r})")
              elif output.file_type == "parquet":
                  compression = getattr(
- id: output-ndjson-only
  kind: half
  node: output
  entry: output-format-not-written
  edits:
  - - code_generator.py
    - *excel
    - |2
                  self._handle_output_excel(input_df, output_settings, settings.node_id)
              elif output_settings.file_type == "ndjson":
                  self._add_code(f"{input_df}.collect().write_ndjson({self._py_path(output_settings.abs_file_path)})")
- id: output-formats-overwrite
  kind: harmful
  node: output
  entry: output-format-not-written
  edits:
  - - code_generator.py
    - *excel
    - |2
                  self._handle_output_excel(input_df, output_settings, settings.node_id)
              elif output_settings.file_type in ("ndjson", "ipc", "avro"):
                  path = self._py_path(output_settings.abs_file_path)
                  self._add_code(f"{input_df}.collect().write_{output_settings.file_type}({path})")

- id: unpivot-selector
  kind: fix
  node: unpivot
  entry: unpivot-type-selector-ignored
  edits:
  - - transform_handlers.py
    - &unpivot "        if unpivot_input.value_columns:\n"
    - |2
              if unpivot_input.data_type_selector_mode == "data_type":
                  self.imports.add("import polars as pl")
                  selector = f"pl.selectors.{unpivot_input.data_type_selector_expr.__name__}()"
                  input_df += ".data" * (self.framework == "ff")
                  chosen = selector if self.framework == "pl" else f"list(pl.selectors.expand_selector({input_df}, {selector}))"
                  self._add_code(f"    on={chosen},")
              elif unpivot_input.value_columns:
- id: unpivot-numeric-selector-only
  kind: half
  node: unpivot
  entry: unpivot-type-selector-ignored
  edits:
  - - transform_handlers.py
    - *unpivot
    - |2
              if unpivot_input.data_type_selector_mode == "data_type" and unpivot_input.data_type_selector in ("numeric", "string"):
                  self.imports.add("import polars.selectors as cs")
                  self._add_code(f"    on=cs.{unpivot_input.data_type_selector}(),")
              elif unpivot_input.value_columns:
- id: unpivot-selector-in-any-mode
  kind: harmful
  node: unpivot
  entry: unpivot-type-selector-ignored
  edits:
  - - transform_handlers.py
    - *unpivot
    - |2
              if unpivot_input.data_type_selector_mode == "data_type" or unpivot_input.data_type_selector:
                  self.imports.add("import polars.selectors as cs")
                  self._add_code(f"    on=cs.{unpivot_input.data_type_selector or 'all'}(),")
              elif unpivot_input.value_columns:

- id: filter-number-on-text
  kind: fix
  node: filter
  entry: filter-number-on-text
  edits:
  - &text-stays-text [expression_helpers.py, "            if _is_number(v):\n", "            if _is_number(v) and not str(field_dtype).startswith(('String', 'Categorical', 'Enum')):\n"]
  - &lists [expression_helpers.py, "elif all(_is_number(v) for v in values):", "elif not str(field_dtype).startswith(('String', 'Categorical', 'Enum')) and all(_is_number(v) for v in values):"]
  - &ranges [expression_helpers.py, "is_numeric = _is_number(value)", "is_numeric = _is_number(value) and not str(field_dtype).startswith(('String', 'Categorical', 'Enum'))"]
- id: filter-number-on-text-but-not-in-lists
  kind: half
  node: filter
  entry: filter-number-on-text
  edits: [*text-stays-text, *ranges]
- id: filter-quotes-all-but-integers
  kind: harmful
  node: filter
  entry: filter-number-on-text
  edits:
  - [expression_helpers.py, "            if _is_number(v):\n", "            if _is_number(v) and 'Int' in (field_dtype or 'Int'):\n"]
  - *lists
  - *ranges

- id: split-by-column
  kind: fix
  node: text_to_rows
  entry: text-to-rows-by-column-ignored
  edits:
  - - transform_handlers.py
    - "split_sep = self._py_str(text_input.split_fixed_value)\n"
    - |
      split_sep = self._py_str(text_input.split_fixed_value)
              if not text_input.split_by_fixed_value:
                  split_sep = f"{self.framework}.col({self._py_str(text_input.split_by_column)})"
- id: row-index
  kind: fix
  node: record_id
  entry: deprecated-with-row-count
  edits:
  - [transform_handlers.py, ".with_row_count(name=", ".with_row_index(name="]
- id: pivot-names-escaped
  kind: fix
  node: pivot
  entry: pivot-name-unescaped
  edits:
  - [code_generator.py, "values=\"{pivot_input.value_col}\"", "values={self._py_str(pivot_input.value_col)}"]
  - [code_generator.py, "on=\"{pivot_input.pivot_column}\"", "on={self._py_str(pivot_input.pivot_column)}"]
  - [code_generator.py, "values='{pivot_input.value_col}'", "values={self._py_str(pivot_input.value_col)}"]
  - [code_generator.py, "on='{pivot_input.pivot_column}'", "on={self._py_str(pivot_input.pivot_column)}"]
- id: tile-counts-rows
  kind: fix
  node: window_functions
  entry: window-tile-null-order
  edits:
  - [transform_handlers.py, "{self._py_str(order_col)}).cum_count()", "{self._py_str(order_col)}).is_null().cum_count()"]
- id: graph-solver-names-escaped
  kind: fix
  node: graph_solver
  entry: graph-solver-name-unescaped
  edits:
  - [code_generator.py, 'solve_graph("{gs.col_from}", "{gs.col_to}", ', 'solve_graph({self._py_str(gs.col_from)}, {self._py_str(gs.col_to)}, ']
  - [code_generator.py, 'output_column_name="{gs.output_column_name}")', 'output_column_name={self._py_str(gs.output_column_name)})']
- id: formula-name-escaped
  kind: fix
  node: formula
  entry: formula-name-unescaped
  edits:
  - [code_generator.py, '.alias("{entry.field.name}")', '.alias({self._py_str(entry.field.name)})']
- id: written-sheet-escaped
  kind: fix
  node: output
  entry: excel-sheet-name-unescaped
  edits:
  - [code_generator.py, 'worksheet="{output_settings.table_settings.sheet_name}"', 'worksheet={self._py_str(output_settings.table_settings.sheet_name)}']
- id: read-sheet-escaped
  kind: fix
  node: read
  entry: excel-read-sheet-name-unescaped
  edits:
  - [code_generator.py, 'sheet_name="{file_settings.table_settings.sheet_name}"', 'sheet_name={self._py_str(file_settings.table_settings.sheet_name)}']
- id: query-escaped
  kind: fix
  node: database_reader
  entry: database-query-unescaped
  edits:
  - - connector_handlers.py
    - |2
                  self._add_code('    query="""')
                  for line in query.split("\n"):
                      self._add_code(f"        {line}")
                  self._add_code('    """,')
    - |2
                  self._add_code(f"    query={self._py_str(db_settings.query)},")
- id: no-sort-without-windows
  kind: fix
  node: window_functions
  entry: window-without-functions-sorts
  edits:
  - [transform_handlers.py, "        if window_input.order_by:\n", "        if window_input.order_by and window_input.window_functions:\n"]
- id: csv-quoted
  kind: fix
  node: output
  entry: csv-output-not-quoted
  edits:
  - - code_generator.py
    - |-
      self._add_code(f'    separator="{output_settings.table_settings.delimiter}"')
    - |-
      self._add_code(f'    separator="{output_settings.table_settings.delimiter}", quote_style="always"')
- id: blank-delimiter
  kind: fix
  node: text_to_rows
  entry: text-to-rows-blank-delimiter
  edits:
  - [code_generator.py, "text.split_fixed_value or ','", "',' if text.split_fixed_value is None else text.split_fixed_value"]

- id: other-variable-names
  kind: refactor
  node: filter
  edits:
  - [code_generator.py, '"filter": "filtered"', '"filter": "kept"']
  - [code_generator.py, '"sort": "ordered"', '"sort": "sorted_rows"']
  - [code_generator.py, '"manual_input": "source"', '"manual_input": "loaded"']
  - [code_generator.py, '"read": "source"', '"read": "loaded"']
- id: other-temporary-column
  kind: refactor
  node: pivot
  edits:
  - [transform_handlers.py, _temp_index_, _one_group_]
  - [code_generator.py, _temp_index_, _one_group_]
- id: comparisons-as-methods
  kind: refactor
  node: filter
  edits:
  - [expression_helpers.py, '{col}.is_not_null()', '{col}.is_null().not_()']
  - [expression_helpers.py, '{col} == {render(value)}', '({col} == {render(value)})']
- id: select-without-a-list
  kind: refactor
  node: select
  edits:
  - - code_generator.py
    - "{input_df}.select([\")\n            for expr in select_exprs:\n                self._add_code(f\"    {expr},\")\n            self._add_code(\"])\")"
    - "{input_df}.select(\")\n            for expr in select_exprs:\n                self._add_code(f\"    {expr},\")\n            self._add_code(\")\")"
