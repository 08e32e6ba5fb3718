# Seeded faults for Flowfile 0.23.3. The fuzzer never sees them, and the simple and the hard ones were written without
# sight of the generators.
#
# `old` occurs exactly once in `file`, and `new` takes its place. The witness is a flow that agrees on the
# unmodified release and shows the fault; benchmarks/faults.py describes its notation.
# Tags: what a flow needs to show the fault (rows, graph, spelling, setting, size). A simple fault is also tagged
# `beside-known` where the same handler has a live bug.
# The simple faults come first. The hard ones follow, and each says in `follows` which kind of mistake it is like.
format: 1
flowfile: 0.23.3
files:
  - &generator flowfile_core/flowfile/code_generator/code_generator.py
  - &transforms flowfile_core/flowfile/code_generator/transform_handlers.py
  - &joins flowfile_core/flowfile/code_generator/join_handlers.py
  - &expressions flowfile_core/flowfile/code_generator/expression_helpers.py
  - &parameters flowfile_core/flowfile/code_generator/param_codegen.py
  - &fusion flowfile_core/flowfile/code_generator/chain_fusion.py
  - &project flowfile_core/flowfile/code_generator/project_exporter.py
  - &connectors flowfile_core/flowfile/code_generator/connector_handlers.py
  - &engine flowfile_core/flowfile/flow_data_engine/flow_data_engine.py
  - &filters flowfile_core/flowfile/filter_expressions.py
  - &frame flowfile_frame/flow_frame.py
  - &frame_expressions flowfile_frame/expr.py
faults:
  # Handlers that all exporters share, and the Polars exporter's own.
  - id: filter-at-least-is-strict
    tags: [rows, beside-known]
    file: *expressions
    old: 'return f"{col} >= {render(value)}"'
    new: 'return f"{col} > {render(value)}"'
    witness:
      - table: {a: [1, 2]}
      - filter: {filter_input: {mode: basic, basic_filter: {field: a, operator: greater_than_or_equals, value: "1"}}}
  - id: filter-between-open-above
    tags: [rows, beside-known]
    file: *expressions
    old: '({col} <= {value2})'
    new: '({col} < {value2})'
    witness:
      - table: {a: [1, 2]}
      - filter: {filter_input: {mode: basic, basic_filter: {field: a, operator: between, value: "1", value2: "2"}}}
  - id: filter-not-equals-keeps-nulls
    tags: [rows, beside-known]
    file: *expressions
    old: 'return f"{col} != {render(value)}"'
    new: 'return f"({col} != {render(value)}).fill_null(True)"'
    witness:
      - table: {a: [1, null]}
      - filter: {filter_input: {mode: basic, basic_filter: {field: a, operator: not_equals, value: "2"}}}
  - id: filter-ends-with-is-contains
    tags: [rows, beside-known]
    file: *expressions
    old: '.str.ends_with({self._py_str(value)})'
    new: '.str.contains({self._py_str(value)}, literal=True)'
    witness:
      - table: {a: [ab, ba]}
      - filter: {filter_input: {mode: basic, basic_filter: {field: a, operator: ends_with, value: a}}}
  - id: filter-in-keeps-spaces
    tags: [spelling, beside-known]
    file: *expressions
    old: "FilterOperator.IN:\n            values = [v.strip() for"
    new: "FilterOperator.IN:\n            values = [v for"
    witness:
      - table: {a: [x, z]}
      - filter: {filter_input: {mode: basic, basic_filter: {field: a, operator: in, value: "x, z"}}}
  - id: filter-negative-number-is-text
    tags: [spelling, beside-known]
    file: *expressions
    old: 're.compile(r"-?(?:'
    new: 're.compile(r"(?:'
    witness:
      - table: {a: [-1, 2]}
      - filter: {filter_input: {mode: basic, basic_filter: {field: a, operator: equals, value: "-1"}}}
  - id: filter-split-fail-takes-nulls
    tags: [rows, graph, beside-known]
    file: *generator
    old: '.filter(~({pred_var}))'
    new: '.filter(~({pred_var}).fill_null(False))'
    witness:
      - table: {a: [1, null]}
      - filter: {split_mode: true, filter_input: {mode: advanced, advanced_filter: "[a] > 1"}}
      - {record_count: {}, from: ["2.1"]}
  - id: select-rename-skips-cast
    tags: [setting, beside-known]
    file: *generator
    old: 'if (select_input.data_type_change or select_input.is_altered) and select_input.data_type:'
    new: 'if (select_input.data_type_change or select_input.is_altered) and select_input.data_type and expr == col:'
    witness:
      - table: {a: [1]}
      - select: {select_input: [{old_name: a, new_name: b, data_type: String, data_type_change: true}]}
  - id: select-keeps-one-unlisted-column
    tags: [setting, beside-known]
    file: *generator
    old: 'for name in unlisted]'
    new: 'for name in unlisted[:1]]'
    witness:
      - table: {a: [1], b: [2], c: [3]}
      - select: {keep_missing: true, select_input: [{old_name: a, new_name: d}]}
  - id: select-float32-is-float64
    tags: [spelling, beside-known]
    file: *expressions
    old: '"Float32": f"{fw}.Float32"'
    new: '"Float32": f"{fw}.Float64"'
    witness:
      - table: {a: [1]}
      - select: {select_input: [{old_name: a, data_type: Float32, data_type_change: true}]}
  - id: join-anti-matches-nulls
    tags: [rows, beside-known]
    file: *joins
    old: "how=\"{settings.join_input.how}\"')\n        self._add_code(\"    )\")\n\n    def _handle_standard_join"
    new: "how=\"{settings.join_input.how}\", nulls_equal=True')\n        self._add_code(\"    )\")\n\n    def _handle_standard_join"
    witness:
      - table: {a: [1, null]}
      - table: {a: [2, null]}
      - from: [1, 2]
        join: {join_input: {how: anti, join_mapping: [{left_col: a, right_col: a}], left_select: [{old_name: a}], right_select: [{old_name: a}]}}
  - id: join-semi-first-key-only
    tags: [rows, setting, beside-known]
    file: *joins
    old: 'right_keys = list(dict.fromkeys(right_on))'
    new: 'right_keys = right_on = right_on[:1]; left_on = left_on[:1]'
    witness:
      - table: {a: [1], b: [1]}
      - table: {a: [1], b: [2]}
      - from: [1, 2]
        join:
          join_input:
            how: semi
            join_mapping: [{left_col: a, right_col: a}, {left_col: b, right_col: b}]
            left_select: [{old_name: a}, {old_name: b}]
            right_select: [{old_name: a}, {old_name: b}]
  - id: join-keeps-dropped-left-key
    tags: [setting, beside-known]
    file: *joins
    old: 'after_join_drop_cols = [k.new_name for k in settings.left_select.join_key_selects if not k.keep]'
    new: 'after_join_drop_cols = []'
    witness:
      - table: {a: [1], b: [1]}
      - table: {c: [1]}
      - from: [1, 2]
        join:
          join_input:
            how: inner
            join_mapping: [{left_col: a, right_col: c}]
            left_select: [{old_name: a, keep: false}, {old_name: b}]
            right_select: [{old_name: c}]
  - id: join-left-is-inner-in-short-form
    tags: [rows, beside-known]
    file: *joins
    old: "f\"right_on={right_on}\", f'how=\"{settings.join_input.how}\"']"
    new: 'f"right_on={right_on}"]'
    witness:
      - table: {a: [1, 2]}
      - table: {c: [1]}
      - from: [1, 2]
        join: {join_input: {how: left, join_mapping: [{left_col: a, right_col: c}], left_select: [{old_name: a}], right_select: [{old_name: c}]}}
  - id: pivot-without-index-takes-first
    tags: [rows, setting, beside-known]
    file: *transforms
    old: "f'        aggregate_function=\"{agg_func}\"'"
    new: "'        aggregate_function=\"first\"'"
    witness:
      - table: {k: [x, x], v: [1, 2]}
      - pivot: {pivot_input: {index_columns: [], pivot_column: k, value_col: v, aggregations: [max]}}
  - id: pivot-first-index-only
    tags: [setting, beside-known]
    file: *transforms
    old: 'index={pivot_input.index_columns},'
    new: 'index={pivot_input.index_columns[:1]},'
    witness:
      - table: {a: [1], b: [1], k: [x], v: [1]}
      - pivot: {pivot_input: {index_columns: [a, b], pivot_column: k, value_col: v, aggregations: [max]}}
  - id: parameter-inside-text-is-not-formatted
    tags: [spelling, beside-known]
    file: *parameters
    old: 'return f"f{prefix}{quote}{escaped}{quote}"'
    new: 'return f"{prefix}{quote}{escaped}{quote}"'
    parameters: [{name: p, default_value: x}]
    witness:
      - table: {a: [1]}
      - select: {select_input: [{old_name: a, new_name: "b_${p}"}]}
  - id: parameter-default-is-text
    tags: [setting, beside-known]
    file: *parameters
    old: 'return repr(parameter.typed_default())'
    new: 'return repr(parameter.default_value)'
    parameters: [{name: p, type: integer, default_value: "1"}]
    witness:
      - table: {a: [1, 2]}
      - filter: {filter_input: {mode: basic, basic_filter: {field: a, operator: equals, value: "${p}"}}}
  - id: sort-first-direction-for-all
    tags: [rows, setting]
    file: *transforms
    old: 'descending.append(sort_input.descending)'
    new: 'descending.append(settings.sort_input[0].descending)'
    witness:
      - table: {a: [1, 1], b: [1, 2]}
      - sort: {sort_input: [{column: a, how: asc}, {column: b, how: desc}]}
  - id: sort-long-spelling-ascends
    tags: [spelling]
    file: *transforms
    old: 'descending.append(sort_input.descending)'
    new: 'descending.append(sort_input.how == "desc")'
    witness:
      - table: {a: [1, 2]}
      - sort: {sort_input: [{column: a, how: Descending}]}
  - id: unique-none-keeps-one
    tags: [rows, setting]
    file: *transforms
    old: ".unique(keep='{settings.unique_input.strategy}')"
    new: ".unique()"
    witness:
      - table: {a: [1, 1]}
      - unique: {unique_input: {strategy: none}}
  - id: group-by-count-counts-nulls
    tags: [rows]
    file: *expressions
    old: '"avg": "mean()",'
    new: '"avg": "mean()", "count": "len()",'
    witness:
      - table: {k: [1, 1], v: [1, null]}
      - group_by: {groupby_input: {agg_cols: [{old_name: k, agg: groupby}, {old_name: v, agg: count, new_name: c}]}}
  - id: group-by-ignores-renamed-key
    tags: [setting]
    file: *transforms
    old: 'has_renamed_key = True'
    new: 'has_renamed_key = False'
    witness:
      - table: {k: [1], v: [1]}
      - group_by: {groupby_input: {agg_cols: [{old_name: k, agg: groupby, new_name: j}, {old_name: v, agg: sum, new_name: s}]}}
  - id: union-drops-third-input
    tags: [graph]
    file: *transforms
    old: 'for df in dfs:'
    new: 'for df in dfs[:2]:'
    witness:
      - table: {a: [1]}
      - table: {a: [2]}
      - table: {a: [3]}
      - {union: {union_input: {mode: relaxed}}, from: [1, 2, 3]}
  - id: record-id-offset-zero-in-groups
    tags: [setting]
    file: *transforms
    old: 'offset_expr = "" if delta == 0 else'
    new: 'offset_expr = "" if delta <= 0 else'
    witness:
      - table: {a: [1]}
      - record_id: {record_id_input: {output_column_name: id, offset: 0, group_by: true, group_by_columns: [a]}}
  - id: window-dense-rank-is-min
    tags: [rows, setting]
    file: *transforms
    old: 'method = w.rank_method or "ordinal"'
    new: 'method = "min" if w.rank_method == "dense" else w.rank_method or "ordinal"'
    witness:
      - table: {a: [1, 1, 2]}
      - window_functions: {window_input: {window_functions: [{column: a, function: rank, rank_method: dense, new_column_name: r}]}}
  - id: window-fill-zero-is-partial
    tags: [rows, setting]
    file: *transforms
    old: 'base = f"{base}.fill_null(0)"'
    new: 'pass'
    witness:
      - table: {k: [1, 2], a: [null, 1]}
      - window_functions:
          window_input:
            order_by: [{column: k, how: asc}]
            window_functions: [{column: a, function: rolling_max, window_size: 2, edge_behavior: fill_zero, new_column_name: r}]
  - id: sample-fraction-rounds-down
    tags: [rows, setting]
    file: *transforms
    old: '.round().cast(pl.Int64)'
    new: '.floor().cast(pl.Int64)'
    witness:
      - table: {a: [1, 2, 3]}
      - sample: {sample_method: random_fraction, fraction: 60, seed: 1}
  - id: formula-entries-reversed
    tags: [setting]
    file: *transforms
    old: 'for entry in entries:'
    new: 'for entry in reversed(entries):'
    witness:
      - table: {a: [1]}
      - formula: {functions: [{field: {name: a}, function: "[a] + 1"}, {field: {name: b}, function: "[a] * 2"}]}
  - id: cleansing-trims-left-only
    tags: [rows]
    file: *generator
    old: '".str.strip_chars()"'
    new: '".str.strip_chars_start()"'
    witness:
      - table: {a: ["x "]}
      - data_cleansing: {cleansing_input: {trim_whitespace: true}}
  - id: cleansing-drops-rows-with-any-null
    tags: [rows]
    file: *generator
    old: '~pl.all_horizontal(pl.all().is_null())'
    new: '~pl.any_horizontal(pl.all().is_null())'
    witness:
      - table: {a: [1, null], b: [1, 2]}
      - data_cleansing: {cleansing_input: {remove_null_rows: true}}
  - id: csv-read-ignores-first-line-setting
    tags: [setting, beside-known]
    file: *generator
    old: 'f"    skip_rows={table_settings.starting_from_line},",'
    new: '"    skip_rows=0,",'
    files: {files/a.csv: {format: text, text: "title\na\n1\n"}}
    witness:
      - read: {received_file: {path: files/a.csv, name: a.csv, file_type: csv, table_settings: {file_type: csv, starting_from_line: 1}}}
  - id: csv-write-always-commas
    tags: [setting]
    file: *generator
    old: "f'    separator=\"{output_settings.table_settings.delimiter}\"'"
    new: "'    separator=\",\"'"
    witness:
      - table: {a: [1], b: [2]}
      - output: {output_settings: {name: o.csv, directory: out/2, file_type: csv, table_settings: {file_type: csv, delimiter: ";"}}}
  - id: gate-not-in-is-in
    tags: [setting]
    file: *generator
    old: 'expr = membership if operator == "in" else f"not ({membership})"'
    new: 'expr = membership'
    parameters: [{name: p, default_value: x}]
    witness:
      - table: {a: [1]}
      - gate: {gate_input: {condition_source: parameter, parameter: p, operator: not_in, value: "y,z"}}
      - record_count: {}
  - id: code-inputs-reversed
    tags: [graph]
    file: *generator
    old: 'for key in sorted(input_vars.keys()):'
    new: 'for key in sorted(input_vars.keys(), reverse=True):'
    witness:
      - table: {a: [1]}
      - table: {a: [2]}
      - {polars_code: {polars_code_input: {polars_code: "output_df = input_df_1"}}, from: [1, 2]}
  - id: long-chain-loses-a-link
    tags: [graph]
    file: *fusion
    old: 'zip(chain, chain[1:], strict=False)'
    new: 'zip(chain, chain[1:5], strict=False)'
    witness:
      - table: {a: [1]}
      - &increment {formula: {function: {field: {name: a}, function: "[a] + 1"}}}
      - *increment
      - *increment
      - *increment
      - *increment
  - id: shared-node-is-fused
    tags: [graph]
    file: *fusion
    old: 'if len(consuming) != 1:'
    new: 'if not consuming:'
    witness:
      - table: {a: [1]}
      - *increment
      - {record_count: {}, from: [1]}
  - id: second-output-returns-the-first
    tags: [graph]
    file: *generator
    old: "lines.append(f'        \"node_{node_id}\": {var_name},')"
    new: "lines.append(f'        \"node_{node_id}\": {self.output_nodes[0][1]},')"
    witness:
      - table: {a: [1]}
      - table: {a: [2]}
  - id: quote-in-name-is-not-escaped
    tags: [spelling]
    file: flowfile_core/flowfile/code_generator/base.py
    old: 'return json.dumps(value, ensure_ascii=False)'
    new: "return json.dumps(value, ensure_ascii=False).replace('\\\\\"', '\"')"
    witness:
      - table: {'a"b': [1]}

  # The FlowFrame exporter, which the project exporter extends.
  - id: flowframe-split-outputs-swapped
    tags: [graph, beside-known]
    file: *generator
    old: '{pass_var}, {fail_var} = {input_df}.filter_split({filter_expr})'
    new: '{fail_var}, {pass_var} = {input_df}.filter_split({filter_expr})'
    witness:
      - table: {a: [1, 2]}
      - filter: {split_mode: true, filter_input: {mode: basic, basic_filter: {field: a, operator: equals, value: "1"}}}
  - id: flowframe-formula-drops-type
    tags: [setting]
    file: *generator
    old: 'f"output_column_datatypes=[{repr(data_type)}])"'
    new: '")"'
    witness:
      - table: {a: [1]}
      - formula: {function: {field: {name: b, data_type: String}, function: "[a] + 1"}}
  - id: flowframe-record-id-ignores-one-group-column
    tags: [rows, setting]
    file: *generator
    old: 'if record.group_by and record.group_by_columns:'
    new: 'if record.group_by and len(record.group_by_columns) > 1:'
    witness:
      - table: {a: [1, 2]}
      - record_id: {record_id_input: {output_column_name: id, group_by: true, group_by_columns: [a]}}
  - id: flowframe-text-to-rows-always-commas
    tags: [rows, setting]
    file: *generator
    old: "self._py_str(text.split_fixed_value or ',')"
    new: "self._py_str(',')"
    witness:
      - table: {a: [x;y]}
      - text_to_rows: {text_to_rows_input: {column_to_split: a, split_fixed_value: ;}}
  - id: flowframe-cleansing-flags-mixed-up
    tags: [rows, setting]
    file: *generator
    old: 'remove_numbers={cleansing.remove_numbers}'
    new: 'remove_numbers={cleansing.remove_letters}'
    witness:
      - table: {a: [x1]}
      - data_cleansing: {cleansing_input: {remove_numbers: true}}
  - id: flowframe-sample-fixed-seed
    tags: [setting]
    file: *generator
    old: '.sample({size_arg}{seed_arg})'
    new: ".sample({size_arg}{seed_arg and ', seed=0'})"
    witness:
      - table: {a: [1, 2, 3, 4, 5, 6, 7, 8]}
      - sample: {sample_method: random, sample_size: 3, seed: 7}
  - id: flowframe-hierarchy-one-level-too-deep
    tags: [rows, setting]
    file: *generator
    old: "args.append(f\"max_depth={h.max_depth}\")\n        self._add_code("
    new: "args.append(f\"max_depth={h.max_depth + 1}\")\n        self._add_code("
    witness:
      - table: {p: [a, b], c: [b, c]}
      - explode_hierarchy: {explode_hierarchy_input: {parent_column: p, child_column: c, max_depth: 1}}

  # The project exporter alone.
  - id: project-parameter-default-is-text
    tags: [setting, beside-known]
    file: *project
    old: '{annotation} = {parameter_default_repr(parameter)}'
    new: '{annotation} = {parameter.default_value!r}'
    parameters: [{name: p, type: integer, default_value: "1"}]
    witness:
      - table: {a: [1, 2]}
      - filter: {filter_input: {mode: basic, basic_filter: {field: a, operator: equals, value: "${p}"}}}
  - id: project-subflow-ignores-input
    tags: [graph]
    file: *project
    old: '{arg} if {arg} is not None else'
    new: '{arg} if {arg} is None else'
    subflow: &subflow
      - flow_input: {input_name: rows, raw_data_format: {columns: [{name: a, data_type: Int64}], data: [[0]]}}
      - flow_output: {output_name: result}
    witness:
      - table: {a: [1]}
      - run_flow: {input_slots: [rows], output_slots: [result]}
      - *increment
  - id: project-run-index-from-zero
    tags: [graph, setting, beside-known]
    exporters: [project]  # the FlowFrame export of this witness fails on the unmodified release
    file: *project
    old: "'ff.lit(1).cast(ff.UInt32).alias(\"run_index\")'"
    new: "'ff.lit(0).cast(ff.UInt32).alias(\"run_index\")'"
    subflow: *subflow
    witness:
      - table: {a: [1]}
      - run_flow: {input_slots: [rows], output_slots: [result], iteration_mode: iterate}

  # The engine.
  - id: engine-sort-nulls-last
    tags: [rows]
    file: *engine
    old: 'for sort_by in sorts], descending=descending)'
    new: 'for sort_by in sorts], descending=descending, nulls_last=True)'
    witness:
      - table: {a: [1, null]}
      - sort: {sort_input: [{column: a, how: asc}]}
  - id: engine-unique-last-keeps-first
    tags: [rows, setting]
    file: *engine
    old: 'unique(unique_input.columns, keep=unique_input.strategy)'
    new: 'unique(unique_input.columns, keep=unique_input.strategy.replace("last", "first"))'
    witness:
      - table: {a: [1, 1], b: [1, 2]}
      - unique: {unique_input: {columns: [a], strategy: last}}
  - id: engine-group-by-keys-alone-keeps-duplicates
    tags: [rows, setting]
    file: *engine
    old: 'self.data_frame.select(group_exprs).unique()'
    new: 'self.data_frame.select(group_exprs)'
    witness:
      - table: {k: [1, 1]}
      - group_by: {groupby_input: {agg_cols: [{old_name: k, agg: groupby}]}}
  - id: engine-pivot-sum-leaves-gaps
    tags: [rows, beside-known]
    file: *engine
    old: '_zero_fill_aggs = {"sum", "count", "len"}'
    new: '_zero_fill_aggs = {"count", "len"}'
    witness:
      - table: {a: [1, 2], k: [x, z], v: [1, 2]}
      - pivot: {pivot_input: {index_columns: [a], pivot_column: k, value_col: v, aggregations: [sum]}}
  - id: engine-not-in-forgets-last-member
    tags: [rows, setting, beside-known]
    file: *filters
    old: "f\"{field} not in ({', '.join(members)})\""
    new: "f\"{field} not in ({', '.join(members[:-1])})\""
    witness:
      - table: {a: [1, 2, 3, 4]}
      - filter: {filter_input: {mode: basic, basic_filter: {field: a, operator: not_in, value: "1,2,3"}}}
  - id: engine-at-most-is-strict
    tags: [rows, beside-known]
    file: *filters
    old: '_build_comparison_expression(field, "<=", value, should_quote)'
    new: '_build_comparison_expression(field, "<", value, should_quote)'
    witness:
      - table: {a: [1, 2]}
      - filter: {filter_input: {mode: basic, basic_filter: {field: a, operator: less_than_or_equals, value: "1"}}}
  - id: engine-text-to-rows-drops-nulls
    tags: [rows]
    file: *engine
    old: ').explode(output_column_name)'
    new: ').explode(output_column_name).drop_nulls(output_column_name)'
    witness:
      - table: {a: ["x,y", null]}
      - text_to_rows: {text_to_rows_input: {column_to_split: a, split_fixed_value: ","}}

  # The hard faults. Each shows only under a conjunction of settings, data, neighbours or size.
  # They measure the search on faults that it was not built for, so do not read on if you work on the generators.

  # Code that the exporters share, and the Polars exporter's own.
  - id: join-renames-before-it-drops
    level: hard
    follows: the join export once renamed a column that it then dropped by name
    tags: [setting]
    file: flowfile_core/flowfile/code_generator/base.py
    old: '(f".drop({drops})" if drops else "") + (f".rename({renames})" if renames else "")'
    new: '(f".rename({renames})" if renames else "") + (f".drop({drops})" if drops else "")'
    witness:
      - table: {k: [1], a: [2], b: [3]}
      - table: {j: [1]}
      - from: [1, 2]
        join:
          join_input:
            how: inner
            join_mapping: [{left_col: k, right_col: j}]
            left_select: [{old_name: k}, {old_name: a, keep: false}, {old_name: b, new_name: a}]
            right_select: [{old_name: j}]
  - id: join-rebinds-its-shared-right-input
    level: hard
    follows: the join and fuzzy match exports once reassigned a frame that another branch still read
    tags: [graph, setting]
    file: *joins
    old: "if join_key_duplication_command:\n            right_tmp = f\"_join_{node_id}_right\""
    new: "if join_key_duplication_command:\n            right_tmp = right_df"
    witness:
      - table: {k: [1], a: [2]}
      - table: {j: [1]}
      - from: [1, 2]
        join:
          join_input:
            how: left
            join_mapping: [{left_col: k, right_col: j}]
            left_select: [{old_name: k}, {old_name: a, new_name: b}]
            right_select: [{old_name: j}]
      - {union: {union_input: {mode: relaxed}}, from: [3, 2]}
  - id: not-in-with-one-number-is-all-numbers
    level: hard
    follows: a shared helper replaces a branch that differed from it on purpose
    tags: [spelling, setting]
    file: *expressions
    old: "elif all(_is_number(v) for v in values):\n                values_str = \", \".join(values)\n            else:\n                values_str = \", \".join(self._py_str(v) for v in values)\n            return f\"{col}.is_in([{values_str}]).not_()\""
    new: "else:\n                values_str = \", \".join(render(v) for v in values)\n            return f\"{col}.is_in([{values_str}]).not_()\""
    witness:
      - table: {a: ["1", x, z]}
      - filter: {filter_input: {mode: basic, basic_filter: {field: a, operator: not_in, value: "1,x"}}}
  - id: generated-name-takes-a-users-name
    level: hard
    follows: a generated variable name once shadowed a name that was already in use
    tags: [graph, spelling]
    file: *generator
    old: '{em.var_name for em in ordered if em.pinned} | set(_RESERVED_NAMES)'
    new: 'set(_RESERVED_NAMES)'
    witness:
      - {table: {a: [1]}, name: source}
      - table: {a: [2]}
      - {union: {union_input: {mode: relaxed}}, from: [1, 2]}
  - id: variable-renaming-reaches-into-text
    level: hard
    follows: variables were once renamed by a regular expression over whole lines
    tags: [spelling, graph]
    file: *generator
    old: 'out = self._rename_tokens(body, rename)'
    new: 'out = self._rename_regex(body, rename)'
    witness:
      - table: {df_1: [1]}
  - id: only-one-silent-node-is-skipped
    level: hard
    follows: a loop that a refactoring turns into a single step
    tags: [graph]
    file: *generator
    old: 'while node_id in self._passthrough and node_id not in seen:'
    new: 'if node_id in self._passthrough:'
    witness:
      - table: {a: [1]}
      - select: {keep_missing: true, select_input: []}
      - select: {keep_missing: true, select_input: []}
      - record_count: {}
      - {record_count: {}, from: [1]}
  - id: else-of-another-gate-is-fused
    level: hard
    follows: a condition that loses a clause when it is simplified
    tags: [graph, setting]
    file: *generator
    old: 'return gate_a == gate_b and open_a != open_b'
    new: 'return open_a != open_b'
    parameters: [{name: p, default_value: x}]
    witness:
      - table: {a: [1]}
      - gate: {gate_input: {condition_source: parameter, parameter: p, operator: equals, value: x}}
      - {gate: {else_output: true, gate_input: {condition_source: parameter, parameter: p, operator: equals, value: z}}, from: [1]}
      - {record_count: {}, from: [2]}
      - {record_count: {}, from: ["3.1"]}
  - id: braces-beside-a-parameter-are-not-doubled
    level: hard
    follows: text from a flow once reached the script unescaped
    tags: [spelling, setting]
    file: *parameters
    old: 'escaped = inner.replace("{", "{{").replace("}", "}}")'
    new: 'escaped = inner'
    parameters: [{name: p, default_value: x}]
    witness:
      - table: {a: [xx, x2]}
      - filter: {filter_input: {mode: basic, basic_filter: {field: a, operator: contains, value: "${p}{2}"}}}
  - id: split-rounds-halves-up
    level: hard
    follows: the export's copy of the engine's arithmetic drifts from it
    tags: [rows, setting, size]
    file: *generator
    old: 'int(round(_split_{node_id}_total * {s.percentage} / 100.0))'
    new: 'int(_split_{node_id}_total * {s.percentage} / 100.0 + 0.5)'
    witness:
      - table: {a: [1, 2, 3, 4, 5]}
      - random_split: {seed: 1, splits: [{name: train, percentage: 50}, {name: test, percentage: 50}]}
      - record_count: {}
  - id: cleansing-forgets-columns-dropped-above
    level: hard
    follows: the export trusts the predicted schema where the data decides
    tags: [graph, rows, setting]
    file: *generator
    old: 'if self._cleansing_drops_columns(settings.node_id) else None'
    new: 'if cleansing.remove_null_columns else None'
    witness:
      - table: {k: [1, 2], a: [null, x]}
      - filter: {filter_input: {mode: basic, basic_filter: {field: k, operator: equals, value: "1"}}}
      - data_cleansing: {cleansing_input: {remove_null_columns: true, replace_nulls_with_blank: false}}
      - data_cleansing: {cleansing_input: {trim_whitespace: true}}
  - id: select-drops-a-column-that-is-gone
    level: hard
    follows: stale entries in a node's settings once broke the join
    tags: [setting]
    file: *generator
    old: "        dropped = [c for c in dropped if c in input_names]\n"
    new: ''
    witness:
      - table: {a: [1], b: [2]}
      - select: {keep_missing: true, select_input: [{old_name: b, keep: false}, {old_name: gone, keep: false}]}
  - id: sql-lines-are-joined-by-spaces
    level: hard
    follows: a tidier spelling of a user's text that changes its meaning
    tags: [spelling]
    file: *generator
    old: 'return literal_lines(sql_code.strip())'
    new: 'return literal_lines(sql_code.strip() if SENTINEL_PREFIX in sql_code else " ".join(sql_code.splitlines()))'
    witness:
      - table: {a: [1, 2]}
      - sql_query: {sql_query_input: {sql_code: "select a from input_1 -- the large ones\nwhere a > 1"}}

  # The FlowFrame and project exporters.
  - id: flowframe-suffix-is-lost-beside-a-prefix
    level: hard
    follows: two options that are taken to exclude each other
    tags: [setting]
    file: *generator
    old: 'if s.output_suffix:'
    new: 'elif s.output_suffix:'
    witness:
      - table: {a: [1]}
      - multi_field_formula:
          multi_field_formula_input: {formula: "[_CurrentField_] + 1", output_mode: new, output_prefix: p_, output_suffix: _s}
  - id: flowframe-csv-inference-is-never-longer
    level: hard
    follows: a reader setting is left out of the script where it seems not to matter
    tags: [size, rows, setting]
    file: *generator
    old: 'if table.infer_schema_length != 100 else []'
    new: 'if table.infer_schema_length < 100 else []'
    exporters: [flowframe, project]  # the Polars export of this witness differs on the unmodified release
    files: {files/a.csv: {format: text, lines: ["k,a", {repeat: 100, line: "1,"}, "1,2"]}}
    witness:
      - read: {received_file: {path: files/a.csv, name: a.csv, file_type: csv, table_settings: {file_type: csv, infer_schema_length: 1000}}}
  - id: project-first-value-is-the-last
    level: hard
    follows: the export's copy of the engine's rule drifts from it
    tags: [graph, rows, setting]
    file: *project
    old: '{param_frame_var}.head(1).collect()'
    new: '{param_frame_var}.collect().tail(1)'
    subflow_parameters: &subflow_parameters [{name: p, type: integer, default_value: "0"}]
    subflow: &filtering_subflow
      - table: {a: [1, 2]}
      - filter: {filter_input: {mode: basic, basic_filter: {field: a, operator: equals, value: "${p}"}}}
      - flow_output: {output_name: result}
    witness:
      - table: {v: [1, 2]}
      - slots: [input-0]
        run_flow:
          output_slots: [result]
          parameter_specs: *subflow_parameters
          parameter_bindings: [{parameter_name: p, source: column, column_name: v}]
      - *increment
  - id: project-run-metadata-omits-constants
    level: hard
    follows: one of two kinds of binding is forgotten
    tags: [graph, setting]
    file: *project
    old: 'constant_bindings + column_bindings if append_metadata'
    new: 'column_bindings if append_metadata'
    exporters: [project]  # the FlowFrame export of this witness fails on the unmodified release
    subflow_parameters: *subflow_parameters
    subflow: *filtering_subflow
    witness:
      - run_flow:
          output_slots: [result]
          iteration_mode: iterate
          parameter_specs: *subflow_parameters
          parameter_bindings: [{parameter_name: p, source: constant, constant_value: "1"}]
      - *increment

  # The engine.
  - id: engine-other-encoding-always-has-a-header
    level: hard
    follows: a reader setting once reached one of two code paths only
    tags: [setting]
    file: flowfile_core/flowfile/flow_data_engine/create/funcs.py
    old: "has_header=table_settings.has_headers,\n            skip_rows=table_settings.starting_from_line,\n            encoding=\"utf8\",\n            ignore_errors=True,"
    new: "skip_rows=table_settings.starting_from_line,\n            encoding=\"utf8\",\n            ignore_errors=True,"
    exporters: [polars]  # the FlowFrame exports of this witness fail on the unmodified release
    files: {files/a.csv: {format: text, text: "x\nz\n", encoding: latin1}}
    witness:
      - read: {received_file: {path: files/a.csv, name: a.csv, file_type: csv, table_settings: {file_type: csv, encoding: latin1, has_headers: false}}}
  - id: engine-pivot-stops-at-fifty-columns
    level: hard
    follows: a limit that cuts data off with only a line in the log
    tags: [size]
    file: *engine
    old: 'max_unique_vals = 200'
    new: 'max_unique_vals = 50'
    witness:
      - table: {k: {count: 51}, v: {count: 51}}
      - pivot: {pivot_input: {index_columns: [], pivot_column: k, value_col: v, aggregations: [max]}}
  - id: engine-group-by-renames-its-keys-first
    level: hard
    follows: a renamed group key once collided with another column
    tags: [setting]
    file: *engine
    old: 'result_df = self.data_frame.group_by(group_exprs).agg('
    new: 'result_df = self.data_frame.with_columns(group_exprs).group_by(c.new_name for c in group_columns).agg('
    witness:
      - table: {k: [1, 1], v: [5, 6]}
      - group_by: {groupby_input: {agg_cols: [{old_name: k, agg: groupby, new_name: v}, {old_name: v, agg: sum, new_name: s}]}}
  - id: engine-cleansing-empties-a-filtered-frame
    level: hard
    follows: an unknown number of rows was once taken for a known one
    tags: [graph, rows, setting]
    file: *engine
    old: "if height > 0:\n                dropped ="
    new: "if null_counts:\n                dropped ="
    witness:
      - table: {a: [1]}
      - filter: {filter_input: {mode: basic, basic_filter: {field: a, operator: equals, value: "2"}}}
      - data_cleansing: {cleansing_input: {remove_null_columns: true}}
  - id: engine-ends-with-counts-bytes
    level: hard
    follows: bytes taken for characters
    tags: [rows, spelling, setting]
    file: *filters
    old: 'right({field}, {len(value)})'
    new: 'right({field}, {len(value.encode())})'
    witness:
      - table: {a: [café, cafe]}
      - filter: {filter_input: {mode: basic, basic_filter: {field: a, operator: ends_with, value: é}}}
  - id: engine-filter-time-needs-seconds
    level: hard
    follows: the Designer's own spelling of a value was once not understood
    tags: [spelling, setting]
    file: *filters
    old: "    if len(value) == 16:\n        return f\"{value}:00\"\n"
    new: ''
    witness:
      - table: {a: ["2024-01-01 10:00:00", "2024-01-01 12:00:00"]}
      - formula: {function: {field: {name: t, data_type: Datetime}, function: "to_datetime([a])"}}
      - filter: {filter_input: {mode: basic, basic_filter: {field: t, operator: greater_than, value: "2024-01-01T11:00"}}}
  - id: engine-semi-join-selects-a-key-twice
    level: hard
    follows: repeated inputs once broke concat, and repeated drops the join
    tags: [setting]
    file: *engine
    old: 'right_lf.select(list(dict.fromkeys(right_on)))'
    new: 'right_lf.select(right_on)'
    exporters: [polars]
    witness:
      - table: {a: [1, 1], b: [1, 2]}
      - table: {c: [1]}
      - from: [1, 2]
        join:
          join_input:
            how: semi
            join_mapping: [{left_col: a, right_col: c}, {left_col: b, right_col: c}]
            left_select: [{old_name: a}, {old_name: b}]
            right_select: [{old_name: c}]
  - id: engine-window-has-one-direction
    level: hard
    follows: a sort direction was once lost on its way
    tags: [rows, setting]
    file: *engine
    old: 'descending = [s.descending for s in settings.order_by]'
    new: 'descending = settings.order_by[0].descending'
    witness:
      - table: {k: [1, 1], a: [1, 2]}
      - window_functions:
          window_input:
            order_by: [{column: k, how: asc}, {column: a, how: desc}]
            window_functions: [{column: a, function: cum_sum, new_column_name: r}]

  # flowfile_frame, on which the FlowFrame and project exports run.
  - id: frame-concat-counts-a-frame-once
    level: hard
    follows: concat once lost a frame that it was given twice
    tags: [graph]
    file: *frame
    old: 'and not rechunk and not has_duplicate_sources'
    new: 'and not rechunk'
    witness:
      - table: {a: [1]}
      - select: {keep_missing: true, select_input: []}
      - {union: {union_input: {mode: relaxed}}, from: [1, 2]}
  - id: frame-join-reads-the-right-inputs-first-output
    level: hard
    follows: a line copied for the other input, with one name left unchanged
    tags: [graph]
    file: *frame
    old: "to_join_input(), description, other)\n\n        self._add_connection(self.node_id, new_node_id, \"main\", output_handle=self.output_handle)\n        other._add_connection(other.node_id, new_node_id, \"right\", output_handle=other.output_handle)"
    new: "to_join_input(), description, other)\n\n        self._add_connection(self.node_id, new_node_id, \"main\", output_handle=self.output_handle)\n        other._add_connection(other.node_id, new_node_id, \"right\", output_handle=self.output_handle)"
    witness:
      - table: {k: [1, 2]}
      - table: {j: [1, 2]}
      - filter: {split_mode: true, filter_input: {mode: basic, basic_filter: {field: j, operator: equals, value: "1"}}}
      - from: [1, "3.1"]
        join: {join_input: {how: inner, join_mapping: [{left_col: k, right_col: j}], left_select: [{old_name: k}], right_select: [{old_name: j}]}}
  - id: frame-suffix-skips-kept-keys
    level: hard
    follows: kept join keys have often been named wrongly
    tags: [setting]
    file: *frame
    old: 'if keep_right_keys or name not in right_keys]'
    new: 'if name not in right_keys]'
    witness:
      - table: {k: [1]}
      - table: {k: [1]}
      - from: [1, 2]
        join:
          join_input:
            how: inner
            join_mapping: [{left_col: k, right_col: k}]
            left_select: [{old_name: k}]
            right_select: [{old_name: k, new_name: k_2}]
  - id: frame-products-lose-their-brackets
    level: hard
    follows: tidier generated code that forgets precedence
    tags: [spelling]
    file: *frame_expressions
    old: 'new_ff = f"({self._ff_repr} {ff_op} {other_ff})"'
    new: 'new_ff = f"{self._ff_repr} * {other_ff}" if ff_op == "*" else f"({self._ff_repr} {ff_op} {other_ff})"'
    witness:
      - table: {a: [12], b: [2]}
      - formula: {function: {field: {name: c}, function: "[a] / ([b] * 3)"}}
  - id: frame-backslash-is-not-escaped
    level: hard
    follows: an unescaped backslash in a filter value once changed the rows without an error
    tags: [spelling, rows]
    file: *frame_expressions
    old: 'escaped = value.replace("\\", "\\\\")'
    new: 'escaped = value'
    witness:
      - table: {a: ['x\\z', x]}
      - formula: {function: {field: {name: b}, function: '[a] + "\\t"'}}
  - id: frame-last-true-branch-wins
    level: hard
    follows: the branches of a condition are collected in the wrong order
    tags: [spelling, rows]
    file: *frame_expressions
    old: 'in enumerate(self._ff_branches):'
    new: 'in enumerate(reversed(self._ff_branches)):'
    witness:
      - table: {a: [3]}
      - formula: {function: {field: {name: b}, function: "if [a] > 2 then 1 elseif [a] > 1 then 2 else 3 endif"}}

  # One fault in each handler of a model, the catalog, a web API or cloud storage. Their author had seen the generators.
  - id: train-model-drops-params
    level: service
    tags: [setting]
    file: *generator
    old: "        if s.params:\n"
    new: "        if False:\n"
    exporters: [flowframe, project]
    witness:
      - table: {x: [1.0, 2.0, 4.0], y: [2.0, 5.0, 6.0]}
      - train_model: {train_input: {target_column: y, feature_columns: [x], params: {add_bias: false}}}
      - apply_model: {apply_input: {upstream_node_id: 2}}
  - id: apply-model-drops-version
    level: service
    tags: [setting, beside-known]
    file: *generator
    old: 'args.append(f"version={s.model_version}")'
    new: 'pass'
    exporters: [flowframe, project]
    files:
      files/models/1.json: {format: text, text: '{"model_type": "linear_regression", "features": ["x"], "coefficients": [1]}'}
      files/models/2.json: {format: text, text: '{"model_type": "linear_regression", "features": ["x"], "coefficients": [2]}'}
      files/catalog.json:
        format: catalog
        records:
          global_artifacts:
            - {name: m, version: 1, status: active, serialization_format: json, storage_key: files/models/1.json}
            - {name: m, version: 2, status: active, serialization_format: json, storage_key: files/models/2.json}
    witness:
      - table: {x: [1.0, 2.0]}
      - apply_model: {apply_input: {source: catalog, model_name: m, model_version: 1}}
  - id: evaluate-model-drops-task
    level: service
    tags: [setting]
    file: *generator
    old: 'args.append(f"task_type={s.task_type!r}")'
    new: 'pass'
    exporters: [flowframe, project]
    witness:
      - table: {a: [1, 0], prediction: [1, 1]}
      - evaluate_model: {evaluate_input: {actual_column: a, task_type: classification}}
  - id: catalog-reader-drops-first-version
    level: service
    tags: [setting]
    file: *connectors
    old: 'if settings.delta_version is not None:'
    new: 'if settings.delta_version:'
    exporters: [flowframe, project]
    files:
      out/catalog/1:
        format: delta
        earlier: [{columns: [{name: a, data_type: Int64}], data: [[1]]}]
        table: {columns: [{name: a, data_type: Int64}], data: [[2]]}
      files/catalog.json:
        format: catalog
        records: {catalog_tables: [{id: 1, name: t, namespace_id: 2, file_path: out/catalog/1}]}
    witness:
      - catalog_reader: {catalog_table_name: t, catalog_namespace_id: 2, delta_version: 0}
  - id: catalog-writer-upserts-for-update
    level: service
    tags: [rows, setting, beside-known]
    file: *connectors
    old: 'write_mode={self._py_str(ws.write_mode)},'
    new: 'write_mode={self._py_str(ws.write_mode.replace(''update'', ''upsert''))},'
    exporters: [flowframe, project]
    files:
      out/catalog/1: {format: delta, table: {columns: [{name: k, data_type: Int64}, {name: v, data_type: Int64}], data: [[1], [0]]}}
      files/catalog.json:
        format: catalog
        records: {catalog_tables: [{id: 1, name: t, namespace_id: 2, file_path: out/catalog/1}]}
    witness:
      - table: {k: [1, 2], v: [5, 6]}
      - catalog_writer: {catalog_write_settings: {table_name: t, namespace_id: 2, write_mode: update, merge_keys: [k]}}
  - id: rest-reader-drops-max-records
    level: service
    tags: [setting]
    file: *connectors
    old: 'p["max_records"] = pagination.max_records'
    new: 'pass'
    files:
      files/1/api.json:
        format: api
        table: {columns: [{name: a, data_type: Int64}], data: [[1, 2, 3, 4]]}
        api: {pagination: {pagination_type: page, page_param: page, start_page: 1}}
    witness:
      - rest_api_reader:
          rest_api_settings: {url: "http://api.parity.test/files/1/api.json", pagination: {pagination_type: page, max_records: 3}}
  - id: cloud-reader-takes-comma-for-default
    level: service
    tags: [setting, beside-known]
    file: *generator
    old: 'if csv.csv_delimiter != ";":'
    new: 'if csv.csv_delimiter != ",":'
    exporters: [flowframe, project]
    files:
      files/local_s3.json: {format: s3}
      out/s3/1/a.csv: {format: text, text: "a,b\n1,2\n"}
    witness:
      - cloud_storage_reader:
          cloud_storage_settings: {connection_name: local_s3, resource_path: "s3://parity/1/a.csv", file_format: csv}
  - id: cloud-writer-drops-append
    level: service
    tags: [setting]
    file: *generator
    old: 'cs.write_mode != "overwrite":'
    new: 'cs.write_mode not in ("overwrite", "append"):'
    exporters: [flowframe, project]
    files:
      files/local_s3.json: {format: s3}
      out/s3/2/t: {format: delta, table: {columns: [{name: a, data_type: Int64}], data: [[1]]}}
    witness:
      - table: {a: [2]}
      - cloud_storage_writer:
          cloud_storage_settings: {connection_name: local_s3, resource_path: "s3://parity/2/t", file_format: delta, write_mode: append}

  # Methods of the Python API that no export calls.
  - id: api-right-trim-ignores-its-characters
    level: api
    tags: [spelling]
    file: *frame_expressions
    old: "            result._ff_repr = None  # right_trim formula only supports generic whitespace trim"
    new: "            pass"
    exporters: [api]
    program:
      - "df1 = ff.from_dict({'a': ['xa', 'a']})"
      - "df2 = df1.with_columns(ff.col('a').str.strip_chars_end('a'))"
  - id: api-to-date-is-always-strict
    level: api
    tags: [spelling]
    file: *frame_expressions
    old: "            format=format,\n            strict=strict,\n            exact=exact,\n            cache=cache,\n        )\n\n    def to_datetime("
    new: "            format=format,\n            exact=exact,\n            cache=cache,\n        )\n\n    def to_datetime("
    exporters: [api]
    program:
      - "df1 = ff.from_dict({'a': ['x', '2024-01-02']})"
      - "df2 = df1.with_columns(ff.col('a').str.to_date('%Y-%m-%d', strict=False))"
  - id: api-variance-in-groups-ignores-ddof
    level: api
    tags: [spelling]
    file: *frame_expressions
    old: "method_name=\"var\", result_expr=result_expr, ddof=ddof, is_complex=self.is_complex or ddof != 1"
    new: "method_name=\"var\", result_expr=result_expr, ddof=ddof, is_complex=self.is_complex"
    exporters: [api]
    program:
      - "df1 = ff.from_dict({'a': [1, 1], 'b': [1, 3]})"
      - "df2 = df1.group_by('a').agg(ff.col('b').var(ddof=0))"
  - id: api-over-drops-descending
    level: api
    tags: [spelling]
    file: *frame_expressions
    old: "over_arg_strings_for_repr.append(f\"descending={repr(descending)}\")"
    new: "pass"
    exporters: [api]
    program:
      - "df1 = ff.from_dict({'a': [1, 1], 'b': [1, 3]})"
      - "df2 = df1.with_columns(ff.col('b').cum_sum().over('a', order_by='b', descending=True))"
  - id: api-contains-is-never-literal
    level: api
    tags: [spelling]
    file: *frame_expressions
    old: "pattern, literal=literal, method_name=\"contains\""
    new: "pattern, method_name=\"contains\""
    exporters: [api]
    program:
      - "df1 = ff.from_dict({'a': ['ab', 'a.']})"
      - "df2 = df1.with_columns(ff.col('a').str.contains('a.', literal=True))"
  - id: api-list-join-always-ignores-nulls
    level: api
    tags: [spelling]
    file: flowfile_frame/list_name_space.py
    old: "method_name=\"join\", result_expr=res_expr, ignore_nulls=ignore_nulls)"
    new: "method_name=\"join\", result_expr=res_expr)"
    exporters: [api]
    program:
      - "df1 = ff.from_dict({'a': [['x', None], ['y']]})"
      - "df2 = df1.with_columns(ff.col('a').list.join('-', ignore_nulls=False))"
  - id: api-list-sort-swaps-its-flags
    level: api
    tags: [spelling]
    file: flowfile_frame/list_name_space.py
    old: "method_name=\"sort\", result_expr=res_expr, descending=descending, nulls_last=nulls_last"
    new: "method_name=\"sort\", result_expr=res_expr, descending=nulls_last, nulls_last=descending"
    exporters: [api]
    program:
      - "df1 = ff.from_dict({'a': [[1, 2], [3]]})"
      - "df2 = df1.with_columns(ff.col('a').list.sort(descending=True))"
  - id: api-name-suffix-is-a-prefix
    level: api
    tags: [spelling]
    file: flowfile_frame/expr_name.py
    old: "self._create_next_expr(\"suffix\", suffix,"
    new: "self._create_next_expr(\"prefix\", suffix,"
    exporters: [api]
    program:
      - "df1 = ff.from_dict({'a': [1, 2]})"
      - "df2 = df1.select(ff.col('a').name.suffix('_x'))"
  - id: api-group-tail-is-head
    level: api
    tags: [spelling]
    file: flowfile_frame/group_frame.py
    old: "self._generate_direct_polars_code(\"tail\", n=n)"
    new: "self._generate_direct_polars_code(\"head\", n=n)"
    exporters: [api]
    program:
      - "df1 = ff.from_dict({'a': [1, 1], 'b': [1, 3]})"
      - "df2 = df1.group_by('a').tail(1)"
  - id: api-ordered-unique-keeps-the-first
    level: api
    tags: [spelling]
    file: *frame
    old: "                keep='{keep}',\n"
    new: "                keep='first',\n"
    exporters: [api]
    program:
      - "df1 = ff.from_dict({'a': [1, 1], 'b': [1, 3]})"
      - "df2 = df1.unique('a', keep='last', maintain_order=True)"

  # Saving a flow, and pushing its notebook back.
  - id: saving-forgets-a-cast
    level: carried
    tags: [spelling]
    file: flowfile_core/schemas/transform_schema.py
    old: 'result["data_type_change"] = self.data_type_change'
    new: 'result.pop("data_type")'
    exporters: [saved]
    witness:
      - table: {a: [1]}
      - select: {select_input: [{old_name: a, data_type: String, data_type_change: true}]}
  - id: push-reads-a-descending-sort-as-ascending
    level: carried
    tags: [order]
    file: flowfile_core/notebook/reconcile.py
    old: '    session_nodes = {n["id"]: n for n in session.get("nodes") or []}'
    new: '    session_nodes = {n["id"]: eval(repr(n).replace("''desc''", "''asc''")) for n in session.get("nodes") or []}'
    exporters: [touched]
    witness:
      - table: {a: [1, 2]}
      - sort: {sort_input: [{column: a, how: desc}]}
  - id: push-rebuilds-cells-that-were-not-edited
    level: carried
    tags: [graph]
    file: flowfile_core/notebook/reconcile.py
    old: 'return cell is not None and cell in known_cells and cell not in changed'
    new: 'return cell is not None and cell in known_cells and cell in changed'
    exporters: [pushed]
    witness:
      - table: {a: [x], b: [1]}
      - pivot: {pivot_input: {index_columns: [], pivot_column: a, value_col: b, aggregations: [sum]}}
  - id: blind-reflected-formula-swaps-its-operands
    level: api
    tags: [blind]
    file: flowfile_frame/expr.py
    old: "return f\"({other_ff} {ff_op} {self._ff_repr})\""
    new: "return f\"({self._ff_repr} {ff_op} {other_ff})\""
    exporters: [api]
    program:
      - "df1 = ff.from_dict({'a': [1, 2]})"
      - "df2 = df1.with_columns((10 - ff.col('a')).alias('b'))"
  - id: blind-list-arg-max-is-arg-min
    level: api
    tags: [blind]
    file: flowfile_frame/list_name_space.py
    old: "method_name=\"arg_max\""
    new: "method_name=\"arg_min\""
    exporters: [api]
    program:
      - "df1 = ff.from_dict({'a': [[1, 2], [4, 3]]})"
      - "df2 = df1.with_columns(ff.col('a').list.arg_max())"
  - id: blind-concat-starts-from-the-last-frame
    level: api
    tags: [blind]
    file: flowfile_frame/flow_frame_methods.py
    old: "first_frame = frames[0]\n    remaining_frames = frames[1:]"
    new: "*remaining_frames, first_frame = frames"
    exporters: [api]
    program:
      - "df1 = ff.from_dict({'a': [1, 2]})"
      - "df2 = ff.from_dict({'a': [3, 4]})"
      - "df3 = ff.concat([df1, df2])"
      - "df4 = df3.with_row_index('i')"
  - id: blind-row-index-starts-at-one
    level: api
    tags: [blind]
    file: flowfile_frame/flow_frame.py
    old: "output_column_name=name,\n                offset=offset,"
    new: "output_column_name=name,\n                offset=offset or 1,"
    exporters: [api]
    program:
      - "df1 = ff.from_dict({'a': [5, 6]})"
      - "df2 = df1.with_row_index()"
  - id: blind-group-min-and-max-keep-only-numbers
    level: api
    tags: [blind]
    file: flowfile_frame/group_frame.py
    old: "_NUMERIC_ONLY_METHODS = {\"sum\", \"mean\", \"median\"}"
    new: "_NUMERIC_ONLY_METHODS = {\"sum\", \"mean\", \"median\", \"min\", \"max\"}"
    exporters: [api]
    program:
      - "df1 = ff.from_dict({'a': [1, 1], 'b': [1, 3], 'c': ['x', 'y']})"
      - "df2 = df1.group_by('a').max()"
  - id: blind-native-join-ignores-nulls-equal
    level: api
    tags: [blind]
    file: flowfile_frame/flow_frame.py
    old: "            and nulls_equal is False\n"
    new: ""
    exporters: [api]
    program:
      - "df1 = ff.from_dict({'a': [1, None], 'b': [1, 2]})"
      - "df2 = ff.from_dict({'a': [1, None], 'c': [3, 4]})"
      - "df3 = df1.join(df2, on='a', nulls_equal=True)"
  - id: blind-wrapped-methods-drop-falsy-keywords
    level: api
    tags: [blind]
    file: flowfile_frame/lazy_methods.py
    old: "processed = process_callable_args(args, kwargs)"
    new: "kwargs = {k: v for k, v in kwargs.items() if not isinstance(v, int | float | str) or v}\n        processed = process_callable_args(args, kwargs)"
    exporters: [api]
    program:
      - "df1 = ff.from_dict({'a': [1, 2]})"
      - "df2 = df1.shift(1, fill_value=0)"
  - id: blind-iso-year-is-the-calendar-year
    level: api
    tags: [blind]
    file: flowfile_frame/expr.py
    old: "\"quarter\": \"quarter\", \"week\": \"week\","
    new: "\"quarter\": \"quarter\", \"week\": \"week\", \"iso_year\": \"year\","
    exporters: [api]
    program:
      - "df1 = ff.from_dict({'a': ['2021-01-01', '2021-06-01']})"
      - "df2 = df1.with_columns(ff.col('a').str.to_date('%Y-%m-%d'))"
      - "df3 = df2.with_columns(ff.col('a').dt.iso_year().alias('b'))"
  - id: blind-when-formula-takes-the-last-match
    level: api
    tags: [blind]
    file: flowfile_frame/expr.py
    old: "self._ff_branches.append((self._pending_ff_condition,"
    new: "self._ff_branches.insert(0, (self._pending_ff_condition,"
    exporters: [api]
    program:
      - "df1 = ff.from_dict({'a': [0, 1, 5]})"
      - "df2 = df1.with_columns(ff.when(ff.col('a') > 2).then(2).when(ff.col('a') > 0).then(1).otherwise(0).alias('b'))"
  - id: blind-name-to-uppercase-is-lowercase
    level: api
    tags: [blind]
    file: flowfile_frame/expr_name.py
    old: 'self._create_next_expr("to_uppercase",'
    new: 'self._create_next_expr("to_lowercase",'
    exporters: [api]
    program:
      - "df1 = ff.from_dict({'a': [1, 2]})"
      - "df2 = df1.select(ff.col('a').name.to_uppercase())"
