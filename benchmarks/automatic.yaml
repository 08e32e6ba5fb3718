first:
- file: flowfile_frame/gate.py
  function: __init__
  span: [100, 8, 100, 63]
  old: self._probe = control if control is not None else frame
  new: pass
  equivalent: Only Gate.is_open reads it, and that gives no frame.
- file: flowfile_core/schemas/transform_schema.py
  function: data_type_selector_expr
  span: [1143, 15, 1143, 50]
  old: self.data_type_selector is not None
  new: 'True'
  equivalent: Without a selector the lookup fails, and the fallback gives all columns as before.
- file: flowfile_frame/group_frame.py
  function: _process_named_agg_expressions
  span: [184, 27, 184, 32]
  old: 'False'
  new: 'True'
  equivalent: Only an aggregate that is no text gets here, and that fails either way.
- file: flowfile_frame/expr.py
  function: __getattr__
  span: [454, 23, 456, 17]
  old: self._create_next_expr(*args, method_name=name, result_expr=result, is_complex=True, **kwargs)
  new: self._create_next_expr(*args, result_expr=result, is_complex=True, **kwargs)
- file: flowfile_core/flowfile/user_defined/registry.py
  function: _sync_exec_state
  span: [335, 36, 335, 76]
  old: target.source_hash == source.source_hash
  new: target.source_hash != source.source_hash
  equivalent: It copies between two entries of a custom node's file, which exist only when the file changes during a run.
- file: flowfile_frame/flow_frame.py
  function: sort
  span: [884, 28, 893, 13]
  old: input_schema.NodeSort(flow_id=self.flow_graph.flow_id, node_id=new_node_id, sort_input=sort_inputs_for_node, pos_x=200,
    pos_y=150, is_setup=True, depending_on_id=self.node_id, description=description)
  new: input_schema.NodeSort(flow_id=self.flow_graph.flow_id, node_id=new_node_id, sort_input=sort_inputs_for_node, pos_x=200,
    is_setup=True, depending_on_id=self.node_id, description=description)
  equivalent: It drops a place on the canvas or a default.
- file: flowfile_core/schemas/input_schema.py
  function: _validate_splits
  span: [758, 31, 758, 32]
  old: '0'
  new: '1'
- file: flowfile_core/flowfile/flow_node/flow_node.py
  function: post_init
  span: [270, 8, 270, 32]
  old: self.leads_to_nodes = []
  new: pass
- file: flowfile_core/flowfile/flow_node/flow_node.py
  function: is_setup
  span: [1144, 15, 1144, 54]
  old: self.function.__name__ != 'placeholder'
  new: 'False'
- file: flowfile_core/flowfile/flow_data_engine/flow_data_engine.py
  function: apply_dynamic_rename
  span: [2863, 11, 2863, 25]
  old: not rename_map
  new: 'True'
- file: flowfile_core/flowfile/code_generator/join_handlers.py
  function: _execute_join_with_post_processing
  span: [510, 12, 510, 40]
  old: self._add_code('.collect()')
  new: pass
  equivalent: This Polars renames the result of a right join alike, whether or not it is collected.
- file: flowfile_core/flowfile/flow_data_engine/flow_data_engine.py
  function: do_cross_join
  span: [2045, 15, 2045, 56]
  old: (v.keep or v.join_key) and v.is_available
  new: (v.keep or v.join_key) or v.is_available
- file: flowfile_core/schemas/transform_schema.py
  function: get_window_output_type
  span: [1042, 7, 1042, 36]
  old: func in {'cum_count', 'tile'}
  new: func not in {'cum_count', 'tile'}
- file: flowfile_frame/flow_frame.py
  function: write_parquet
  span: [2193, 11, 2193, 40]
  old: isinstance(path, os.PathLike)
  new: 'True'
  equivalent: str() leaves a text as it is, and any other path is refused further on.
- file: flowfile_core/flowfile/flow_graph/history.py
  function: _note_graph_write
  span: [260, 11, 260, 78]
  old: self._transaction_depth > 0 or self._history_manager.is_restoring()
  new: 'False'
  equivalent: It only counts edits for the Designer's undo history.
- file: flowfile_core/schemas/input_schema.py
  function: get_default_description
  span: [1672, 15, 1672, 35]
  old: len(u.value_columns)
  new: (u.value_columns)
- file: flowfile_core/flowfile/code_generator/transform_handlers.py
  function: _handle_union
  span: [212, 19, 212, 75]
  old: len(dfs) == 2 and all(extras) and has_complementary_pair
  new: len(dfs) == 2 or all(extras) or has_complementary_pair
- file: flowfile_core/flowfile/code_generator/project_exporter.py
  function: _handle_run_flow
  span: [428, 12, 431, 13]
  old: 'self.warnings.append(f''run_flow node {settings.node_id}: column-mapped parameter(s) have no data connected to
    the parameter input; the generated code uses defaults/constants.'')'
  new: pass
  equivalent: It only adds a warning to the project's manifest.
- file: flowfile_frame/flow_frame.py
  function: drop
  span: [1505, 33, 1505, 38]
  old: 'False'
  new: 'True'
- file: flowfile_frame/group_frame.py
  function: _process_group_columns
  span: [129, 23, 129, 28]
  old: 'False'
  new: 'True'
- file: flowfile_core/schemas/transform_schema.py
  function: _migrate_legacy_shape
  span: [1214, 22, 1214, 69]
  old: complements.get(data.get('operator', 'equals'))
  new: (data.get('operator', 'equals'))
- file: flowfile_core/flowfile/flow_data_engine/create/funcs.py
  function: probe_eager_schema
  span: [349, 4, 349, 68]
  old: refuse_cloud_path(received_table.path, received_table.file_type)
  new: pass
  equivalent: A cloud path in this format fails when it is read anyway.
- file: flowfile_core/flowfile/sources/external_sources/sql_source/sql_source.py
  function: get_flow_file_columns
  span: [309, 11, 309, 37]
  old: dialect_schema is not None
  new: 'False'
  equivalent: Flowfile then finds the columns of a DuckDB source in another way, and predicts the same for a table and for a query.
- file: flowfile_core/schemas/input_schema.py
  function: get_default_description
  span: [586, 12, 586, 58]
  old: 'parts.append(''Drop: '' + '', ''.join(drop_names))'
  new: '(''Drop: '' + '', ''.join(drop_names))'
- file: flowfile_core/flowfile/code_generator/code_generator.py
  function: _render_body
  span: [1852, 15, 1852, 24]
  old: not lines
  new: 'False'
  equivalent: An emission without lines adds nothing to the script.
- file: flowfile_frame/native.py
  function: _settings_class
  span: [1188, 7, 1188, 27]
  old: settings_cls is None
  new: 'True'
- file: shared/node_designer/ui_components.py
  function: __init__
  span: [279, 12, 279, 37]
  old: self.value = self.default
  new: pass
- file: flowfile_core/flowfile/flow_data_engine/flow_data_engine.py
  function: random_split
  span: [1826, 12, 1826, 28]
  old: offset += length
  new: pass
- file: flowfile_core/flowfile/flow_data_engine/flow_data_engine.py
  function: get_number_of_records
  span: [2333, 15, 2333, 24]
  old: self.lazy
  new: 'False'
- file: flowfile_core/flowfile/code_generator/native_handlers.py
  function: literal_lines
  span: [60, 7, 60, 61]
  old: len(pieces) > 1 and _SENTINEL_RE.fullmatch(pieces[-1])
  new: _SENTINEL_RE.fullmatch(pieces[-1])
- file: flowfile_frame/custom_node.py
  function: _merge
  span: [538, 27, 538, 45]
  old: components.items()
  new: components
- file: flowfile_core/schemas/transform_schema.py
  function: polars_type
  span: [278, 11, 278, 38]
  old: data_type_lower == 'string'
  new: 'True'
- file: flowfile_core/flowfile/settings_validation.py
  function: _resolved_schema
  span: [347, 11, 347, 47]
  old: input_node.node_schema.result_schema
  new: 'True'
  equivalent: It only feeds the Designer's warnings about settings.
- file: flowfile_core/flowfile/code_generator/code_generator.py
  function: _polars_code_to_flowframe
  span: [370, 15, 370, 110]
  old: tok.type == tokenize.NAME and tok.string in modules and followed_by_dot and (not preceded_by_dot)
  new: followed_by_dot
- file: flowfile_core/flowfile/code_generator/code_generator.py
  function: add_return_code
  span: [2186, 12, 2186, 43]
  old: lines.append('    return None')
  new: pass
  equivalent: The function returns None without that line too.
- file: flowfile_core/flowfile/flow_data_engine/flow_data_engine.py
  function: lazy
  span: [2379, 20, 2379, 113]
  old: self.data_frame = self.data_frame.collect(engine='streaming' if self._streamable else 'auto')
  new: pass
  equivalent: Only helpers that no node calls make a frame eager this way.
- file: flowfile_core/flowfile/flow_graph/execution.py
  function: _record_deliberate_skips
  span: [884, 12, 884, 58]
  old: node.node_stats.has_completed_last_run = False
  new: pass
  equivalent: It only decides whether the Designer shows the node as run.
- file: flowfile_core/flowfile/code_generator/project_exporter.py
  function: convert_to_project
  span: [666, 65, 666, 93]
  old: pipeline_code.endswith('\n')
  new: 'True'
  equivalent: It only decides whether pipeline.py ends in a line break.
- file: flowfile_core/flowfile/user_defined/registry.py
  function: ensure_class
  span: [414, 16, 414, 47]
  old: current.node_class = node_class
  new: pass
  equivalent: The class is returned all the same, and loaded again at the next use.
- file: flowfile_core/schemas/transform_schema.py
  function: to_yaml_dict
  span: [208, 12, 208, 38]
  old: result['keep'] = self.keep
  new: pass
- file: flowfile_core/flowfile/code_generator/join_handlers.py
  function: _join_suffix
  span: [141, 19, 141, 48]
  old: column.new_name in left_names
  new: 'False'
  equivalent: The clashing names have been renamed just before, so no kept column of the right input has a name of the left one.
- file: flowfile_core/flowfile/code_generator/code_generator.py
  function: get_manual_schema_input
  span: [1267, 29, 1267, 72]
  old: self._validate_pl_schema(polars_schema_str)
  new: (polars_schema_str)
- file: flowfile_frame/flow_frame.py
  function: dynamic_rename
  span: [3412, 15, 3412, 42]
  old: prefix or suffix or formula
  new: suffix
  missed: It removes a refusal, and a head that runs where the base fails counts as improved.
- file: shared/delta_utils.py
  function: _scd2_canonical_expr
  span: [878, 10, 878, 23]
  old: pl_.col(name)
  new: (name)
- file: flowfile_core/flowfile/code_generator/code_generator.py
  function: _settings_for
  span: [739, 12, 739, 67]
  old: apply_param_sentinels([settings], self._codegen_params)
  new: pass
- file: shared/delta_utils.py
  function: _scd2_guard_input
  span: [1085, 7, 1085, 14]
  old: collide
  new: 'False'
  missed: It removes a refusal, and a head that runs where the base fails counts as improved.
- file: shared/delta_utils.py
  function: _scd2_guard_input
  span: [1093, 41, 1093, 76]
  old: c.startswith(_SCD2_RESERVED_PREFIX)
  new: (_SCD2_RESERVED_PREFIX)
- file: flowfile_core/flowfile/code_generator/code_generator.py
  function: _plan_group_names
  span: [2473, 8, 2473, 30]
  old: self._group_names = {}
  new: pass
  equivalent: The dictionary is empty already.
- file: flowfile_frame/custom_node.py
  function: _merge
  span: [532, 11, 532, 69]
  old: settings is not None and (not isinstance(settings, Mapping))
  new: settings is not None
  missed: Only a program that calls a custom node with settings= gets here, and no generated program calls one.
- file: flowfile_core/flowfile/code_generator/native_handlers.py
  function: _keyed_vars
  span: [282, 30, 282, 43]
  old: keyed.items()
  new: keyed
- file: flowfile_core/flowfile/code_generator/transform_handlers.py
  function: _handle_union
  span: [235, 20, 235, 69]
  old: self._add_code(f'    {list_var}.append({empty})')
  new: (f'    {list_var}.append({empty})')
- file: flowfile_core/flowfile/filter_expressions.py
  function: _should_quote_value
  span: [77, 15, 77, 20]
  old: 'False'
  new: 'True'
- file: flowfile_frame/flow_frame.py
  function: unique
  span: [4464, 24, 4464, 47]
  old: items.append(str(item))
  new: pass
- file: flowfile_core/flowfile/flow_node/flow_node.py
  function: _do_execute_remote
  span: [1758, 28, 1758, 56]
  old: self._fetch_cached_df = None
  new: pass
  equivalent: The next round of the loop assigns it again.
- file: flowfile_core/flowfile/code_generator/transform_handlers.py
  function: _handle_record_id
  span: [494, 12, 494, 55]
  old: self._add_code(f'{var_name} = ({input_df}')
  new: pass
- file: flowfile_core/flowfile/flow_node/flow_node.py
  function: reset
  span: [1937, 12, 1937, 54]
  old: self._execution_state.result_schema = None
  new: pass
  equivalent: Nothing reads this copy of the schema before the next run sets it.
- file: flowfile_frame/native.py
  function: explore
  span: [1274, 12, 1274, 53]
  old: node.flow_graph.delete_node(node.node_id)
  new: pass
  equivalent: It only tidies up after an error that is raised all the same.
- file: flowfile_core/flowfile/flow_data_engine/flow_data_engine.py
  function: get_schema_column
  span: [1607, 15, 1607, 33]
  old: s.name == col_name
  new: 'False'
- file: flowfile_core/flowfile/subflow.py
  function: execute_run_flow_node
  span: [550, 15, 550, 33]
  old: child_node is None
  new: 'True'
- file: flowfile_core/flowfile/code_generator/project_exporter.py
  function: _emit_iterate_call
  span: [499, 8, 499, 58]
  old: self._add_code(f'    for {row_var} in {rows_var}')
  new: (f'    for {row_var} in {rows_var}')
- file: flowfile_core/flowfile/code_generator/code_generator.py
  function: _generate_node_code
  span: [2643, 12, 2643, 36]
  old: self.last_node_var = var
  new: pass
  equivalent: A notebook returns nothing, and only a notebook has such a node.
- file: flowfile_core/flowfile/flow_data_engine/flow_data_engine.py
  function: _select_target_columns
  span: [2547, 51, 2547, 65]
  old: c in available
  new: c not in available
- file: flowfile_core/flowfile/_extensions/real_time_interface.py
  function: check_expression_chain
  span: [172, 14, 172, 24]
  old: dict(base)
  new: (base)
  equivalent: The loop never changes the dictionary in place.
- file: flowfile_frame/flow_frame.py
  function: _collect_filter_exprs
  span: [1628, 16, 1628, 45]
  old: exprs.append(lit(pred_input))
  new: pass
- file: flowfile_core/flowfile/flow_data_engine/subprocess_operations/subprocess_operations.py
  function: _fetch_cached_df
  span: [890, 28, 890, 59]
  old: self._handle_completion(status)
  new: pass
  missed: The engine polls only when the worker's stream has broken off.
- file: shared/node_designer/ui_components.py
  function: get_components
  span: [418, 15, 418, 93]
  old: field_name not in {'title', 'description', 'hidden', 'visible_when', 'layout'}
  new: field_name in {'title', 'description', 'hidden', 'visible_when', 'layout'}
- file: flowfile_core/flowfile/flow_data_engine/subprocess_operations/subprocess_operations.py
  function: __init__
  span: [815, 50, 815, 62]
  old: str(uuid4())
  new: (uuid4())
  equivalent: Each caller gives the reference.
- file: flowfile_core/flowfile/flow_data_engine/flow_data_engine.py
  function: _assert_rename_has_no_duplicates
  span: [2767, 56, 2767, 73]
  old: rename_map.keys()
  new: rename_map
- file: flowfile_core/flowfile/flow_graph/builders/io.py
  function: schema_callback
  span: [151, 8, 151, 34]
  old: probe.abs_file_path = None
  new: pass
  equivalent: The next line but one computes the path again.
- file: flowfile_core/flowfile/parameter_resolver.py
  function: _apply_recursive
  span: [249, 25, 249, 63]
  old: isinstance(item, str) and '${' in item
  new: isinstance(item, str)
  equivalent: A text without a reference comes back unchanged.
- file: flowfile_frame/callable_utils.py
  function: _extract_lambda_source
  span: [99, 15, 99, 47]
  old: ast.unparse(matched_lambda.args)
  new: (matched_lambda.args)
- file: flowfile_core/flowfile/flow_data_engine/flow_data_engine.py
  function: filter_split
  span: [1542, 12, 1542, 36]
  old: pass_df.collect_schema()
  new: pass_df
  equivalent: The same error is raised when the frame is wrapped.
- file: flowfile_core/flowfile/code_generator/project_exporter.py
  function: _unique_custom_module_name
  span: [652, 12, 652, 23]
  old: suffix += 1
  new: pass
- file: flowfile_core/flowfile/code_generator/code_generator.py
  function: _handle_formula
  span: [2899, 12, 2899, 31]
  old: self._add_code(')')
  new: pass
- file: flowfile_core/flowfile/flow_data_engine/flow_file_column/main.py
  function: get_readable_datatype_group
  span: [321, 11, 321, 68]
  old: base in ('Utf8', 'VARCHAR', 'CHAR', 'NVARCHAR', 'String')
  new: 'False'
- file: flowfile_core/schemas/input_schema.py
  function: get_default_description
  span: [1080, 12, 1080, 36]
  old: bits.append('recursive')
  new: ('recursive')
  equivalent: It only changes the description of a node.
- file: flowfile_core/schemas/input_schema.py
  function: _validate_merge_keys
  span: [1953, 33, 1953, 61]
  old: self.write_mode == 'virtual'
  new: self.write_mode != 'virtual'
- file: flowfile_core/flowfile/util/skip_rules.py
  function: classify_graph
  span: [197, 8, 197, 68]
  old: _propagate_errors_into_cycles(node_by_id, status, processed)
  new: pass
  equivalent: Only a flow with a cycle gets here, and that cannot run.
- file: flowfile_core/flowfile/code_generator/code_generator.py
  function: _handle_filter
  span: [1348, 24, 1348, 94]
  old: self._advanced_filter_predicate(settings.filter_input.advanced_filter)
  new: (settings.filter_input.advanced_filter)
- file: flowfile_frame/flow_frame.py
  function: select
  span: [1381, 12, 1384, 99]
  old: len(columns_iterable) == 1 and isinstance(columns_iterable[0], Expr) and (str(columns_iterable[0]) in ("pl.len().alias('number_of_records')",
    "pl.Expr(len()).alias('number_of_records')"))
  new: 'False'
  equivalent: The general path gives the same count.
- file: flowfile_core/flowfile/flow_data_engine/flow_data_engine.py
  function: reorganize_order
  span: [2496, 13, 2496, 49]
  old: self.data_frame.select(column_order)
  new: (column_order)
- file: flowfile_frame/flow_frame.py
  function: _add_regular_join_node
  span: [1343, 21, 1343, 25]
  old: 'True'
  new: 'False'
  equivalent: Nothing reads this flag of a join that FlowFrame adds.
- file: flowfile_core/flowfile/code_generator/code_generator.py
  function: _handle_explode_hierarchy
  span: [2950, 8, 2950, 87]
  old: self._add_code(f"{var_name} = {input_df}.explode_hierarchy({', '.join(args)})")
  new: (f"{var_name} = {input_df}.explode_hierarchy({', '.join(args)})")
- file: flowfile_frame/expr.py
  function: _frame_exprs
  span: [223, 14, 223, 25]
  old: Expr(value)
  new: (value)
  missed: Every caller wraps a Polars expression first, but for operators such as __radd__, and no program calls those by name.
- file: shared/db_writer.py
  function: write_dataframe_to_database
  span: [172, 4, 172, 104]
  old: get_dialect_or_generic(database_type).write(df, uri=uri, table_name=table_name, if_exists=if_exists)
  new: pass
- file: flowfile_core/flowfile/code_generator/code_generator.py
  function: _handle_data_cleansing
  span: [1497, 12, 1499, 13]
  old: self._add_code(f'{drop_var} = [c for c, n in {nulls_var}.items() if {height_var} > 0 and n == {height_var}]')
  new: pass
- file: flowfile_core/flowfile/code_generator/transform_handlers.py
  function: _handle_record_id
  span: [507, 12, 507, 31]
  old: self._add_code(')')
  new: (')')
- file: flowfile_core/flowfile/flow_node/flow_node.py
  function: get_predicted_resulting_data
  span: [1442, 23, 1442, 54]
  old: handle != DEFAULT_OUTPUT_HANDLE
  new: 'True'
  equivalent: The default output has the same schema either way.
- file: flowfile_core/flowfile/flow_data_engine/flow_file_column/utils.py
  function: _build_dtype
  span: [88, 19, 88, 40]
  old: func(*args, **kwargs)
  new: func(*args)
- file: flowfile_core/flowfile/flow_data_engine/flow_data_engine.py
  function: to_dict
  span: [1198, 19, 1198, 119]
  old: self.data_frame.collect(engine='streaming' if self._streamable else 'auto').to_dict(as_series=False)
  new: self.data_frame.collect(engine='streaming' if self._streamable else 'auto').to_dict()
- file: flowfile_core/flowfile/flow_graph/connections.py
  function: _would_create_cycle
  span: [34, 18, 34, 29]
  old: stack.pop()
  new: stack
- file: flowfile_core/flowfile/code_generator/code_generator.py
  function: _handle_output
  span: [3119, 26, 3119, 55]
  old: compression in (None, 'zstd')
  new: compression not in (None, 'zstd')
- file: flowfile_core/flowfile/flow_data_engine/flow_file_column/main.py
  function: generic_datatype
  span: [267, 11, 267, 78]
  old: self.data_type in ('Utf8', 'VARCHAR', 'CHAR', 'NVARCHAR', 'String')
  new: self.data_type not in ('Utf8', 'VARCHAR', 'CHAR', 'NVARCHAR', 'String')
- file: flowfile_core/schemas/transform_schema.py
  function: parse_inputs
  span: [659, 15, 659, 37]
  old: '''right_select'' in data'
  new: 'True'
  equivalent: A join without this setting is refused either way.
- file: flowfile_core/flowfile/flow_graph/builders/code.py
  function: add_polars_code
  span: [45, 12, 45, 92]
  old: polars_code_parser.validate_code(node_polars_code.polars_code_input.polars_code)
  new: (node_polars_code.polars_code_input.polars_code)
  equivalent: Invalid code fails when the node runs anyway.
- file: flowfile_core/flowfile/code_generator/code_generator.py
  function: _generate_node_code
  span: [2629, 39, 2629, 40]
  old: '3'
  new: '4'
- file: flowfile_core/flowfile/flow_data_engine/subprocess_operations/subprocess_operations.py
  function: results_exists
  span: [729, 23, 729, 27]
  old: 'True'
  new: 'False'
  equivalent: The worker then computes again what it had cached.
- file: flowfile_core/schemas/output_model.py
  function: finish
  span: [42, 77, 42, 81]
  old: '1000'
  new: '1001'
  equivalent: It only changes the reported duration.
- file: flowfile_core/schemas/transform_schema.py
  function: _parse_select
  span: [608, 23, 608, 43]
  old: JoinInputs(**select)
  new: JoinInputs()
- file: flowfile_core/flowfile/code_generator/code_generator.py
  function: _plan_boundary_names
  span: [2032, 12, 2032, 36]
  old: final[em.node_id] = name
  new: pass
second:
- file: flowfile_core/flowfile/code_generator/transform_handlers.py
  function: _fuzzy_select
  span: [429, 71, 429, 92]
  old: c.old_name in columns
  new: c.old_name not in columns
- file: flowfile_frame/group_frame.py
  function: _create_agg_node
  span: [214, 12, 214, 66]
  old: self.parent.flow_graph.add_group_by(group_by_settings)
  new: pass
- file: flowfile_core/flowfile/flow_graph/builders/custom_nodes.py
  function: add_user_defined_node
  span: [72, 12, 72, 78]
  old: custom_node.environment == 'kernel' or custom_node.requires_kernel
  new: custom_node.requires_kernel
  missed: No generated custom node asks for a kernel, which needs Docker.
- file: flowfile_core/flowfile/flow_graph/canvas.py
  function: create_group
  span: [134, 16, 134, 52]
  old: self._recompute_group_bounds(new_id)
  new: pass
  equivalent: It only sizes a group's box on the canvas.
- file: flowfile_core/schemas/input_schema.py
  function: _already_named
  span: [57, 56, 57, 65]
  old: len(tail)
  new: (tail)
- file: flowfile_core/flowfile/code_generator/transform_handlers.py
  function: _handle_text_to_rows
  span: [472, 20, 472, 62]
  old: self._py_str(text_input.split_fixed_value)
  new: (text_input.split_fixed_value)
- file: flowfile_core/flowfile/param_types.py
  function: coerce_param_value
  span: [27, 19, 27, 27]
  old: int(raw)
  new: (raw)
- file: flowfile_core/flowfile/flow_graph/builders/ml.py
  function: add_train_model
  span: [229, 20, 229, 59]
  old: shutil.copyfile(staging_path, flow_tmp)
  new: pass
- file: flowfile_core/schemas/transform_schema.py
  function: __init__
  span: [427, 12, 427, 53]
  old: data['advanced_filter'] = advanced_filter
  new: pass
- file: flowfile_core/flowfile/code_generator/transform_handlers.py
  function: _handle_union
  span: [216, 20, 216, 64]
  old: self._add_code(f'    {var_name} = {dfs[1]}')
  new: pass
- file: flowfile_core/flowfile/flow_node/flow_node.py
  function: get_predicted_resulting_data
  span: [1441, 25, 1441, 52]
  old: self.get_predicted_schema()
  new: self
- file: flowfile_core/flowfile/code_generator/project_exporter.py
  function: _emit_iterate_call
  span: [497, 8, 497, 41]
  old: self._add_code(f'{runs_var} = [')
  new: (f'{runs_var} = [')
- file: flowfile_frame/run_flow.py
  function: __init__
  span: [97, 8, 97, 46]
  old: object.__setattr__(self, 'name', name)
  new: pass
- file: flowfile_core/flowfile/util/execution_orderer.py
  function: compute_execution_plan
  span: [75, 11, 75, 107]
  old: ExecutionPlan(skip_nodes=skip_nodes, stages=stages, deliberate_skip_nodes=deliberate_skip_nodes)
  new: ExecutionPlan(stages=stages, deliberate_skip_nodes=deliberate_skip_nodes)
- file: flowfile_core/flowfile/code_generator/param_codegen.py
  function: resolve_param_sentinels
  span: [150, 39, 150, 70]
  old: sorted(row_edits, reverse=True)
  new: sorted(row_edits)
- file: flowfile_core/flowfile/code_generator/code_generator.py
  function: __init__
  span: [2432, 8, 2432, 36]
  old: super().__init__(flow_graph)
  new: pass
- file: flowfile_core/schemas/input_schema.py
  function: validate_sql_identifier
  span: [1162, 29, 1162, 36]
  old: v != ''
  new: v == ''
  missed: No generated database node left the name of its schema blank.
- file: flowfile_core/flowfile/flow_graph/builders/custom_nodes.py
  function: add_user_defined_node
  span: [81, 8, 81, 62]
  old: user_defined_node_settings.output_names = output_names
  new: pass
- file: flowfile_core/flowfile/code_generator/code_generator.py
  function: _handle_excel_read
  span: [1248, 8, 1248, 68]
  old: self._add_code(f'{var_name} = {self.framework}.read_excel(')
  new: pass
- file: flowfile_core/flowfile/code_generator/code_generator.py
  function: _render_body_with_gates
  span: [1956, 16, 1958, 45]
  old: self._gate_conds.get(handle_node_id) and handle_var not in seen_vars and (handle_var in return_vars)
  new: 'False'
- file: flowfile_core/schemas/transform_schema.py
  function: get_overlapping_records
  span: [1825, 15, 1825, 45]
  old: self.get_overlapping_columns()
  new: self
- file: flowfile_core/flowfile/flow_data_engine/flow_data_engine.py
  function: to_database_obj
  span: [483, 8, 489, 9]
  old: write_dataframe_to_database(self.collect(), database_type=database_type, uri=uri, table_name=table_name, if_exists=if_exists)
  new: write_dataframe_to_database(self.collect(), database_type=database_type, uri=uri, table_name=table_name)
- file: flowfile_core/flowfile/flow_node/flow_node.py
  function: update_node
  span: [506, 11, 506, 37]
  old: self.node_template is None
  new: 'True'
- file: flowfile_core/flowfile/code_generator/connector_handlers.py
  function: _emit_catalog_namespace
  span: [383, 11, 383, 20]
  old: full_name
  new: 'True'
- file: flowfile_core/flowfile/code_generator/code_generator.py
  function: _generate_node_code
  span: [2643, 12, 2643, 36]
  old: self.last_node_var = var
  new: pass
  equivalent: A notebook returns nothing, and only a notebook has such a node.
- file: flowfile_frame/flow_frame.py
  function: _materialised_lazyframe
  span: [3121, 11, 3121, 38]
  old: self._routed_away(run_info)
  new: 'False'
- file: flowfile_frame/native.py
  function: notebook_defers
  span: [133, 11, 133, 63]
  old: mode.sync and held_in_sync(node_type, setting_input)
  new: mode.sync
  equivalent: A push then defers more nodes, and builds the same flow.
- file: flowfile_frame/lazy_methods.py
  function: wrapper
  span: [164, 19, 164, 120]
  old: self.__class__(getattr(self.data, method_name)((arg.expr for arg in args)), flow_graph=self.flow_graph)
  new: self.__class__(getattr(self.data, method_name)((arg.expr for arg in args)))
  missed: It needs an expression without a code form as the argument of a method that FlowFrame hands on to Polars.
- file: shared/delta_utils.py
  function: _lists_from_fixed_size_arrays
  span: [169, 11, 169, 33]
  old: df.with_columns(casts)
  new: (casts)
  missed: No column of fixed-size arrays reached a Delta table.
- file: flowfile_core/flowfile/flow_data_engine/flow_data_engine.py
  function: lazy
  span: [2376, 25, 2376, 39]
  old: self.collect()
  new: self
  equivalent: Only helpers that no node calls make a frame eager this way.
- file: flowfile_core/flowfile/code_generator/code_generator.py
  function: _single_main_input_schema
  span: [1592, 19, 1592, 59]
  old: inputs[0].get_predicted_schema() or None
  new: inputs[0].get_predicted_schema()
  missed: It needs an input whose predicted schema is empty, above one of the few nodes whose export reads it.
- file: flowfile_core/flowfile/code_generator/code_generator.py
  function: _handle_cloud_storage_reader
  span: [2766, 8, 2766, 62]
  old: self._add_code(f'    file_format="{cs.file_format}",')
  new: pass
- file: shared/storage_config.py
  function: shared_virtual_results_directory
  span: [287, 19, 287, 35]
  old: Path(shared_dir)
  new: (shared_dir)
  equivalent: Only a server that shares a folder with Docker kernels gets here.
- file: flowfile_core/schemas/transform_schema.py
  function: _evaluate_operator
  span: [1240, 22, 1240, 41]
  old: current == expected
  new: current != expected
- file: flowfile_core/flowfile/code_generator/code_generator.py
  function: _handle_graph_solver
  span: [2927, 8, 2930, 9]
  old: self._add_code(f'{var_name} = {input_df}.solve_graph("{gs.col_from}", "{gs.col_to}", output_column_name="{gs.output_column_name}")')
  new: (f'{var_name} = {input_df}.solve_graph("{gs.col_from}", "{gs.col_to}", output_column_name="{gs.output_column_name}")')
- file: flowfile_core/flowfile/flow_data_engine/polars_code_parser.py
  function: remove_comments_from_line
  span: [37, 18, 37, 27]
  old: len(line)
  new: (line)
- file: flowfile_core/flowfile/code_generator/project_exporter.py
  function: convert_to_project
  span: [670, 12, 670, 47]
  old: files['notebooks/__init__.py'] = ''
  new: pass
  equivalent: Python imports a folder without __init__.py all the same.
- file: flowfile_frame/flow_frame.py
  function: dynamic_rename
  span: [3446, 8, 3446, 59]
  old: self.flow_graph.add_dynamic_rename(rename_settings)
  new: (rename_settings)
- file: shared/excel_reader.py
  function: _read_header_row
  span: [158, 8, 158, 20]
  old: rows.close()
  new: pass
  equivalent: The workbook is closed a moment later, when its reader is dropped.
- file: flowfile_core/flowfile/flow_node/state.py
  function: reset_results_only
  span: [175, 8, 175, 42]
  old: self.example_data_generator = None
  new: pass
  equivalent: It only keeps a preview that the Designer would show.
