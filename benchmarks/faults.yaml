# Seeded faults for Flowfile 0.23.3. They were written without sight of the generator, and the fuzzer never sees them.
#
# `old` occurs exactly once in `file`, and `new` takes its place. The witness is a flow that agrees on the
# unmodified release and shows the fault; benchmarks/faults.py describes its notation.
# Tags: what a flow needs to show the fault (rows, graph, spelling, setting), and `beside-known` where the same
# handler also has a live bug.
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
  - &engine flowfile_core/flowfile/flow_data_engine/flow_data_engine.py
  - &filters flowfile_core/flowfile/filter_expressions.py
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
