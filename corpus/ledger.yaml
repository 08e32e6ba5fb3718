format: 1
entries:

- id: api-empty-column
  title: from_dict makes each column a list if the table has fewer than two rows
  exporters: [api]
  releases: '>=0.12.2'
  wrong_side: engine
  silent: true
  source: FlowDataEngine._handle_dict_input
  flows:
    known/api-empty-column.yaml: [api]
    known/api-empty-column-ea90.yaml: [api]
  rules:
  - nodes: [flow]
    symptoms: [mismatch/types, mismatch/rows]
    when: ['table:empty']
  - nodes: [flow]
    symptoms: [mismatch/types]
    when: ['table:one-row']

- id: api-floor-division
  title: FlowFrame gives Float64 for the floor division of integers
  exporters: [api]
  releases: '>=0.12.2'
  wrong_side: engine
  silent: true
  source: Expr.__floordiv__
  flows:
    known/api-floor-division.yaml: [api]
  rules:
  - nodes: [flow]
    symptoms: [mismatch/*, engine-error/*]
    when: ['op:floor-divide']

- id: api-right-join-keys
  title: A right join in FlowFrame keeps the left key and drops the right one; Polars does the opposite
  exporters: [api]
  releases: '>=0.12.2'
  wrong_side: engine
  silent: true
  source: FlowFrame.join
  flows:
    known/api-right-join-keys.yaml: [api]
  rules:
  - nodes: [flow]
    symptoms: [mismatch/columns, mismatch/values, engine-error/*]
    when: [how=right]

- id: broken-code-behind-closed-gate
  title: Polars code with a syntax error breaks the whole script, also behind a closed gate where the engine skips it
  exporters: [polars, flowframe, project]
  releases: '>=0.21.0'
  wrong_side: export
  silent: false
  source: FlowGraphCodeConverter._handle_polars_code
  flows:
    known/broken-code-behind-closed-gate.yaml: [polars, flowframe, project]
  rules:
  - nodes: [polars_code]
    symptoms: [code-error/SyntaxError]
    when: ['input:skipped']
    steer: false

- id: cleansing-column-parameter
  title: A parameter among the columns to cleanse matches no column at export time
  exporters: [polars]
  releases: '>=0.17.0'
  wrong_side: export
  silent: true
  source: _cleansing_target_columns
  flows:
    known/cleansing-column-parameter.yaml: [polars]
  rules:
  - nodes: [data_cleansing]
    symptoms: [mismatch/values]
    when: ['column:parameter=*']

- id: cleansing-trusts-predicted-types
  title: Cleansing in the Polars script picks its columns by their predicted types
  exporters: [polars]
  releases: '>=0.17.0'
  wrong_side: export
  silent: true
  source: _cleansing_target_columns
  flows:
    known/cleansing-trusts-predicted-types.yaml: [polars]
    known/cleansing-trusts-predicted-types-aa34.yaml: [polars]
  rules:
  - nodes: [data_cleansing]
    symptoms: [code-error/*, mismatch/*]
    when: ['input:mispredicted']
  - nodes: [data_cleansing]
    symptoms: [mismatch/values]
    when: [output_field_config]

- id: closed-union-keeps-schema
  title: A union whose branches are all closed is exported as an empty frame with its predicted schema, on which later
    nodes still run
  exporters: [polars, flowframe, project]
  releases: '>=0.21.0'
  wrong_side: export
  silent: true
  source: TransformHandlersMixin._handle_union
  flows:
    known/closed-union-keeps-schema.yaml: [polars]
    known/closed-union-keeps-schema-725f.yaml: [polars]
    known/closed-union-keeps-schema-6f8e.yaml: [polars, flowframe, project]
  rules:
  - nodes: [union]
    symptoms: [mismatch/types]
    when: ['input:skipped', 'below:union']
    steer: false
  - nodes: ['*']
    symptoms: [code-error/DuplicateError duplicate column name, code-error/InvalidOperationError inputs should all have]
    when: ['input:skipped', 'below:union']
    steer: false

- id: codeless-final-node-fused
  title: A final node that emits no code returns a variable that chain fusion has removed
  exporters: [polars, flowframe, project]
  releases: '>=0.13.0'
  wrong_side: export
  silent: false
  source: FlowGraphCodeConverter._render_body
  flows:
    known/codeless-final-node-fused.yaml: [polars, flowframe, project]
  rules:
  - nodes: [flow]
    symptoms: [code-error/NameError*]
    when: [flow.has=select|flow.has=gate|flow.has=flow_output|flow.has=explore_data]

- id: concat-delimiter
  title: The aggregation "concat" is exported with another delimiter
  exporters: [polars, flowframe, project]
  releases: <=0.17.3
  wrong_side: export
  silent: true
  flows:
    regression/group-by-concat.yaml: [polars, flowframe, project]
  rules:
  - nodes: [group_by]
    symptoms: [mismatch/values]
    when: [agg=concat]

- id: count-through-cross-join
  title: Polars' optimiser loses a record count that feeds a plain cross join, and only the export joins that way
  exporters: [polars]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: TransformHandlersMixin._handle_cross_join
  flows:
    known/count-through-cross-join.yaml: [polars]
  rules:
  - nodes: ['*']
    symptoms: [mismatch/rows, mismatch/values]
    when: ['below:record_count', 'below:cross_join']

- id: cross-join-select-ignored
  title: The renames and drops of a cross join are not exported
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: TransformHandlersMixin._handle_cross_join
  flows:
    known/cross-join-select-ignored.yaml: [polars, flowframe, project]
    known/cross-join-select-ignored-sample.yaml: [polars, flowframe, project]
  rules:
  - nodes: [cross_join]
    symptoms: [mismatch/columns, mismatch/values, mismatch/types, code-error/DuplicateError*, code-error/ValueError Cross
        join*]
    when: ['row:renamed|keep=false']
  - nodes: [cross_join]
    symptoms: [code-error/DuplicateError*, mismatch/columns, mismatch/values, mismatch/types, code-error/ValueError Cross
        join*]
    when: ['input:name~suffixed', 'inputs:shared-names']

- id: csv-dates-not-parsed
  title: The engine parses dates in a CSV file, and the Polars script leaves them as text
  exporters: [polars]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: _csv_scan_kwarg_lines
  flows:
    known/csv-dates-not-parsed.yaml: [polars]
  rules:
  - nodes: [read]
    symptoms: [mismatch/types]
    when: [file_type=csv, 'table:type=Date|table:type=Datetime|table:value~date|read:type=Date|read:type=Datetime|read:type=Time']

- id: csv-inference-ignored
  title: A CSV file's settings for type inference are not exported to the Polars script
  exporters: [polars]
  releases: '>=0.15.0'
  wrong_side: export
  silent: true
  source: FlowGraphCodeConverter._csv_scan_kwarg_lines
  flows:
    known/csv-inference-ignored.yaml: [polars]
    known/csv-other-encoding-options.yaml: [polars]
  rules:
  - nodes: [read]
    symptoms: [code-error/*, mismatch/*]
    when: [file_type=csv, infer_schema=false]
  - nodes: [read]
    symptoms: [code-error/*, mismatch/*]
    when: [file_type=csv, 'infer_schema_length=1|table:long']

- id: csv-other-encoding-drops-path-column
  title: A CSV file in another encoding than UTF-8 is exported without its file path column
  exporters: [polars, flowframe, project]
  releases: '>=0.23.3'
  wrong_side: export
  silent: true
  source: FlowGraphCodeConverter._handle_csv_read_non_utf8
  flows:
    known/csv-other-encoding-drops-path-column.yaml: [polars, flowframe, project]
  rules:
  - nodes: [read]
    symptoms: [mismatch/columns]
    when: [file_type=csv, include_file_paths, encoding=latin1|encoding=utf-16|encoding=cp1252|encoding=utf8-lossy]

- id: csv-other-encoding-options
  title: A CSV file in another encoding than UTF-8 is read without its inference and quoting options
  exporters: [flowframe, project]
  releases: '>=0.15.0'
  wrong_side: export
  silent: true
  source: FlowGraphCodeConverter._handle_csv_read_non_utf8
  flows:
    known/csv-other-encoding-options.yaml: [flowframe, project]
  rules:
  - nodes: [read]
    symptoms: [code-error/*, mismatch/*]
    when: [encoding=latin1|encoding=utf-16|encoding=cp1252|encoding=utf8-lossy, infer_schema=false|infer_schema_length=1]

- id: custom-node-eager-result
  title: A custom node that returns a DataFrame stays eager in the FlowFrame script
  exporters: [flowframe]
  releases: '>=0.22.0'
  wrong_side: export
  silent: false
  source: NativeHandlersMixin._handle_user_defined
  flows:
    known/custom-node-eager-result.yaml: [flowframe]
  rules:
  - nodes: ['*']
    symptoms: [code-error/TypeError expected to*, code-error/AttributeError*, code-error/ValueError Failed to*]
    when: ['below:custom_node', 'below:eager-code']
    steer: false

- id: custom-node-ignores-gate
  title: A custom node behind a closed gate still runs in the project
  exporters: [project]
  releases: '>=0.22.0'
  wrong_side: export
  silent: true
  source: FlowGraphToFlowFrameConverter._custom_node_input_expr
  flows:
    known/custom-node-ignores-gate.yaml: [project]
  rules:
  - nodes: [custom_node]
    symptoms: [mismatch/gate, mismatch/columns, mismatch/rows, mismatch/types]
    when: ['below:gate']

- id: database-query-unescaped
  title: A database query of several lines is pasted into the script unescaped, so its backslashes are lost
  exporters: [polars, flowframe, project]
  releases: '>=0.23.3'
  wrong_side: export
  silent: true
  source: ConnectorHandlersMixin._handle_database_reader
  flows:
    known/database-query-unescaped.yaml: [polars, flowframe, project]
  rules:
  - nodes: [database_reader]
    symptoms: [mismatch/values]
    when: ['code:backslash', 'code:lines', query_mode=query]

- id: database-query-with-stale-table
  title: A table name left over in query mode makes the engine fail
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: engine
  silent: false
  source: add_database_reader
  flows:
    known/database-query-with-stale-table.yaml: [polars, flowframe, project]
  rules:
  - nodes: [database_reader]
    symptoms: [engine-error/Only one of*]
    when: [query_mode=query, 'stale:table_name']

- id: database-writer-takes-no-flowframe
  title: The FlowFrame script hands write_database a FlowFrame, which it cannot convert
  exporters: [flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: false
  source: flowfile_frame.write_database
  flows:
    known/database-writer-takes-no-flowframe.yaml: [flowframe, project]
  rules:
  - nodes: [database_writer]
    symptoms: [code-error/ValueError Could not convert*]
    when: [table_name~*|if_exists=*|connection_mode=reference]

- id: deferred-eager-code
  title: Below a gate, FlowFrame hands Polars code an eager frame
  exporters: [flowframe, project]
  releases: '>=0.22.0'
  wrong_side: export
  silent: false
  source: flowfile_frame.native.seed_deferred_node
  flows:
    known/deferred-eager-code.yaml: [flowframe, project]
  rules:
  - nodes: ['*']
    symptoms: [code-error/AttributeError*]
    when: ['below:gate|below:run_flow', 'code:eager']

- id: deprecated-explode-default
  title: Text to rows relies on a default of explode that Polars 2 changes
  exporters: [polars]
  releases: '>=0.12.2'
  wrong_side: export
  silent: false
  source: TransformHandlersMixin._handle_text_to_rows
  flows:
    known/deprecated-explode-default.yaml: [polars]
    known/text-to-rows-blank-delimiter.yaml: [polars]
  rules:
  - nodes: [flow]
    symptoms: [deprecated/In Polars 2.0*]
    when: [flow.has=text_to_rows]

- id: deprecated-outer-join
  title: An outer join is exported with the deprecated how="outer"
  exporters: [polars]
  releases: '>=0.12.2'
  wrong_side: export
  silent: false
  source: _execute_join_with_post_processing
  flows:
    known/deprecated-outer-join.yaml: [polars]
  rules:
  - nodes: [flow]
    symptoms: [deprecated/use of how*]
    when: [how=outer]

- id: deprecated-pivot-count
  title: A pivot is exported with the deprecated aggregation "count"
  exporters: [polars]
  releases: '>=0.12.2'
  wrong_side: export
  silent: false
  source: TransformHandlersMixin._handle_pivot
  flows:
    known/deprecated-pivot-count.yaml: [polars]
  rules:
  - nodes: [flow]
    symptoms: [deprecated/aggregate_function*]
    when: [aggregations=count]

- id: deprecated-replace-many
  title: replace is exported with text where Polars now wants a list
  exporters: [polars]
  releases: '>=0.18.0'
  wrong_side: export
  silent: false
  source: polars_expr_transformer.code_gen (replace)
  flows:
    known/deprecated-replace-many.yaml: [polars]
  rules:
  - nodes: [flow]
    symptoms: [deprecated/str.replace_many*]
    when: ['fn:replace']

- id: deprecated-with-row-count
  title: A record id is exported with the deprecated with_row_count
  exporters: [polars]
  releases: '>=0.12.2'
  wrong_side: export
  silent: false
  source: TransformHandlersMixin._handle_record_id
  flows:
    known/deprecated-with-row-count.yaml: [polars]
    known/record-id-cast-to-predicted-type-2.yaml: [polars]
    known/schema-record-id.yaml: [polars]
    regression/group-by-then-record-id.yaml: [polars]
  rules:
  - nodes: [flow]
    symptoms: [deprecated/LazyFrame.with_row_count*, deprecated/DataFrame.with_row_count*]
    when: [flow.has=record_id]

- id: dynamic-rename-blank-affix
  title: A dynamic rename with a blank prefix or suffix fails in the FlowFrame script
  exporters: [flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: false
  source: FlowFrame.dynamic_rename
  flows:
    known/dynamic-rename-blank-affix.yaml: [flowframe, project]
  rules:
  - nodes: [dynamic_rename]
    symptoms: [code-error/ValueError is required*]
    when: [prefix~empty|suffix~empty|formula~empty]

- id: dynamic-rename-no-type-renames-all
  title: A dynamic rename by type with no type chosen renames nothing in the engine and everything in the export
  exporters: [flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: _handle_dynamic_rename
  flows:
    known/dynamic-rename-no-type-renames-all.yaml: [flowframe, project]
  rules:
  - nodes: [dynamic_rename]
    symptoms: [mismatch/*, code-error/*]
    when: [selection_mode=data_type, '!selected_data_type=*']

- id: dynamic-rename-stale-fields
  title: Fields left over from another rename mode are exported, and rejected
  exporters: [flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: false
  source: _handle_dynamic_rename
  flows:
    known/dynamic-rename-stale-fields.yaml: [flowframe, project]
  rules:
  - nodes: [dynamic_rename]
    symptoms: [code-error/ValueError*]
    when: ['stale:prefix|stale:suffix|stale:formula']

- id: excel-header-ignored
  title: '"No header" is not exported for an Excel file'
  exporters: [polars, flowframe, project]
  releases: '>=0.18.0'
  wrong_side: export
  silent: true
  source: _handle_excel_read
  flows:
    known/excel-header-ignored.yaml: [polars, flowframe, project]
    known/schema-excel-headerless.yaml: [polars, flowframe, project]
  rules:
  - nodes: [read]
    symptoms: [code-error/*, mismatch/*]
    when: [file_type=excel, has_headers=false]

- id: excel-range-ignored
  title: An Excel file's cell range is not exported
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: _handle_excel_read
  flows:
    known/excel-range-ignored.yaml: [polars, flowframe, project]
  rules:
  - nodes: [read]
    symptoms: [code-error/*, mismatch/*, engine-error/*]
    when: [file_type=excel, start_row=1|start_row>1|end_row=1|end_row>1|start_column=1|start_column>1|end_column=1|end_column>1]

- id: excel-read-sheet-name-unescaped
  title: The name of the Excel sheet to read is pasted into the script unescaped
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: false
  source: _handle_excel_read
  flows:
    known/excel-read-sheet-name-unescaped.yaml: [polars, flowframe, project]
  rules:
  - nodes: [read]
    symptoms: [code-error/SyntaxError]
    when: [sheet_name~quote]

- id: excel-sheet-name-unescaped
  title: An Excel sheet's name is pasted into the script unescaped
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: false
  source: _handle_output_excel
  flows:
    known/excel-sheet-name-unescaped.yaml: [polars, flowframe, project]
  rules:
  - nodes: [output]
    symptoms: [code-error/SyntaxError]
    when: [sheet_name~quote]

- id: excel-type-inference-ignored
  title: The engine reads an Excel sheet with another reader than the export's, and gets other types
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: _handle_excel_read
  flows:
    known/excel-type-inference-ignored.yaml: [polars, flowframe, project]
  rules:
  - nodes: [read]
    symptoms: [mismatch/types, mismatch/values, mismatch/rows]
    when: [file_type=excel, type_inference=true]
  - nodes: [read]
    symptoms: [code-error/*, mismatch/*]
    when: [file_type=excel, 'table:nan|table:huge']

- id: filter-blank-formula
  title: An advanced filter without a formula drops every row in the engine, and fails or keeps them in the export
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: FlowGraphCodeConverter._advanced_filter_predicate
  flows:
    known/filter-blank-formula.yaml: [polars, flowframe, project]
  rules:
  - nodes: [filter]
    symptoms: [code-error/*, mismatch/*]
    when: [formula~empty]

- id: filter-boolean-list
  title: '"in" on a Boolean column is exported with text or numbers as its members'
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: false
  source: _create_basic_filter_expr (IN)
  flows:
    known/filter-boolean-list.yaml: [polars, flowframe, project]
  rules:
  - nodes: [filter]
    symptoms: [code-error/*, mismatch/*]
    when: ['field:Boolean', operator=in|operator=not_in]

- id: filter-column-parameter
  title: A filter whose column is a parameter converts its value without knowing the column's type
  exporters: [polars, flowframe, project]
  releases: '>=0.20.0'
  wrong_side: export
  silent: false
  source: FlowGraphCodeConverter._column_dtype
  flows:
    known/filter-column-parameter.yaml: [polars, flowframe, project]
  rules:
  - nodes: [filter]
    symptoms: [code-error/*, mismatch/*]
    when: ['column:parameter=*', 'field:Date|field:Datetime|field:Boolean']

- id: filter-datetime-with-zone
  title: A filter on a Datetime column with a time zone or another unit makes the engine fail
  exporters: [polars, flowframe, project]
  releases: '>=0.20.0'
  wrong_side: engine
  silent: false
  source: filter_expressions._render_value
  flows:
    known/filter-datetime-with-zone.yaml: [polars, flowframe, project]
  rules:
  - nodes: [filter]
    symptoms: [code-error/*, mismatch/*, engine-error/*]
    when: ['field:zone', '!operator=is_*']

- id: filter-ends-with-blank
  title: '"ends with" a blank value keeps every row in the export and none in the engine'
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: engine
  silent: true
  source: filter_expressions._build_ends_with_expression
  flows:
    known/filter-ends-with-blank.yaml: [polars, flowframe, project]
  rules:
  - nodes: [filter]
    symptoms: [mismatch/rows]
    when: [operator=ends_with, value~empty]

- id: filter-exponent-as-text
  title: A filter value such as 5e4, +5 or one with a leading space is compared as text
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: false
  source: expression_helpers._NUMBER
  flows:
    known/filter-exponent-as-text.yaml: [polars, flowframe, project]
  rules:
  - nodes: [filter]
    symptoms: [code-error/*, mismatch/*]
    when: [value~odd-number|value2~odd-number, '!field:String']

- id: filter-fractional-seconds
  title: The engine cannot read fractional seconds in a filter value, and drops every row
  exporters: [polars, flowframe, project]
  releases: '>=0.20.0'
  wrong_side: engine
  silent: true
  source: filter_expressions._render_value
  flows:
    known/filter-fractional-seconds.yaml: [polars, flowframe, project]
  rules:
  - nodes: [filter]
    symptoms: [mismatch/rows, mismatch/values]
    when: ['field:Datetime', value~fraction|value2~fraction]

- id: filter-leading-zero
  title: A filter value such as 007 is written as a Python number
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: false
  source: expression_helpers._is_number
  flows:
    known/filter-leading-zero.yaml: [polars, flowframe, project]
    known/filter-leading-zero-sample.yaml: [polars, flowframe, project]
  rules:
  - nodes: [filter]
    symptoms: [code-error/SyntaxError]
    when: [value~leading-zero|value2~leading-zero]
  - nodes: [filter]
    symptoms: [code-error/SyntaxError]
    when: [mode=advanced, literal~leading-zero, '!fn:*']

- id: filter-list-parameter
  title: A parameter that holds the list for "in" is exported as one member
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: _create_basic_filter_expr (IN)
  flows:
    known/filter-list-parameter.yaml: [polars, flowframe, project]
  rules:
  - nodes: [filter]
    symptoms: [code-error/*, mismatch/*]
    when: [operator=in|operator=not_in, 'value:parameter=*']

- id: filter-mixed-number-list
  title: A list for "in" that mixes whole and fractional numbers fails in the export
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: false
  source: _create_basic_filter_expr (IN)
  flows:
    known/filter-mixed-number-list.yaml: [polars, flowframe, project]
  rules:
  - nodes: [filter]
    symptoms: [code-error/TypeError unexpected value*, code-error/InvalidOperationError*]
    when: [operator=in|operator=not_in, value~fraction]

- id: filter-no-column
  title: A basic filter without a column fails in the engine and is exported as no filter
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: engine
  silent: false
  source: add_filter
  flows:
    known/filter-no-column.yaml: [polars, flowframe, project]
  rules:
  - nodes: [filter]
    symptoms: [engine-error/unable to find*, mismatch/rows]
    when: [field~empty]

- id: filter-number-on-text
  title: A filter value that looks like a number is compared with a text column as a number
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: false
  source: _create_basic_filter_expr (render)
  flows:
    known/filter-number-on-text.yaml: [polars, flowframe, project]
    known/filter-number-on-text-d591.yaml: [flowframe, project]
    known/filter-number-on-text-3708.yaml: [flowframe, project]
  rules:
  - nodes: [filter]
    symptoms: [code-error/ComputeError cannot compare*, code-error/InvalidOperationError*, mismatch/rows, mismatch/values]
    when: ['field:String|field:Categorical', value~number|value2~number]
  - nodes: [filter]
    symptoms: [code-error/ComputeError cannot compare*, code-error/InvalidOperationError*, mismatch/rows, mismatch/values]
    when: [mode=advanced, literal~number, '!fn:*']
  - nodes: [filter]
    symptoms: [code-error/NativeNodeError Running the flow failed]
    when: [mode=advanced, literal~number, '!fn:*', 'below:gate|below:run_flow']
  - nodes: [filter]
    symptoms: [code-error/ComputeError cannot compare string with]
    when: [mode=advanced, literal~number, 'fn:equals|fn:does_not_equal']

- id: filter-parameter-not-converted
  title: A parameter in a filter is not converted to its column's type; on a Boolean column it is always False
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: _create_basic_filter_expr (render)
  flows:
    known/filter-parameter-not-converted.yaml: [polars, flowframe, project]
    known/param-bool-filter-sample.yaml: [polars, flowframe, project]
  rules:
  - nodes: [filter]
    symptoms: [mismatch/values, mismatch/rows]
    when: ['field:Boolean', 'value:parameter=*|value2:parameter=*']
  - nodes: [filter]
    symptoms: [code-error/*, mismatch/*]
    when: ['value:parameter=string|value:parameter=enum|value:embedded|value2:parameter=string|value2:parameter=enum|value2:embedded',
      '!field:String', '!field:Boolean']
  - nodes: [filter]
    symptoms: [code-error/*, mismatch/*]
    when: [operator=between, 'value:parameter=*|value2:parameter=*']

- id: filter-split-needs-formula
  title: A split filter fails unless its predicate can be turned back into a formula
  exporters: [flowframe, project]
  releases: '>=0.18.0'
  wrong_side: export
  silent: false
  source: FlowGraphToFlowFrameConverter._handle_filter_split
  flows:
    known/filter-split-needs-formula.yaml: [flowframe, project]
    known/filter-split-needs-formula-1ef9.yaml: [flowframe, project]
  rules:
  - nodes: [filter]
    symptoms: [code-error/ValueError predicates must*]
    when: [split_mode=true, 'fn:*|op:minus|op:in|operator=not_in|op:if|op:modulo|operator=not_contains|operator=contains|operator=starts_with|operator=ends_with|field:Date|field:Datetime']
  - nodes: [filter]
    symptoms: [code-error/ValueError predicates must have a]
    when: [split_mode=true, operator=in, value~bracket|value~quote|value~backslash|value~newline|value~tab]

- id: filter-time-or-duration
  title: A filter on a Time, Duration, Binary or Decimal column is compared as another type on each side
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: engine
  silent: false
  source: filter_expressions.resolve_filter_field_type
  flows:
    known/filter-time-or-duration.yaml: [polars, flowframe, project]
  rules:
  - nodes: [filter]
    symptoms: [code-error/*, mismatch/*, engine-error/*]
    when: ['field:Duration|field:Time|field:Binary|field:Decimal', '!operator=is_*']

- id: filter-trusts-predicted-type
  title: A filter's value is converted by the predicted type of its column, not the real one
  exporters: [polars, flowframe, project]
  releases: '>=0.20.0'
  wrong_side: export
  silent: false
  source: FlowGraphCodeConverter._column_dtype
  flows:
    known/filter-trusts-predicted-type.yaml: [polars, flowframe, project]
  rules:
  - nodes: [filter]
    symptoms: [code-error/*, mismatch/*]
    when: ['input:mispredicted', 'field:*']

- id: filter-typed-parameter
  title: A number or Boolean parameter reaches a basic filter as a non-text value, and the engine fails
  exporters: [polars, flowframe, project]
  releases: '>=0.13.0'
  wrong_side: engine
  silent: false
  source: parameter_resolver._substitute
  flows:
    known/filter-typed-parameter.yaml: [polars, flowframe, project]
  rules:
  - nodes: [filter]
    symptoms: [engine-error/object has no*, engine-error/object of type*, engine-error/*]
    when: ['value:parameter=integer|value:parameter=float|value:parameter=boolean|value2:parameter=*']

- id: filter-unreadable-value
  title: A filter value that does not fit its column's type drops every row in the engine, without an error
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: engine
  silent: true
  source: FlowDataEngine.do_filter
  flows:
    known/filter-unreadable-value.yaml: [polars, flowframe, project]
    known/filter-unreadable-value-83d3.yaml: [polars]
  rules:
  - nodes: [filter]
    symptoms: [code-error/*, mismatch/*]
    when: ['value:unfit']
  - nodes: [filter]
    symptoms: [mismatch/rows]
    when: [value~huge|value2~huge, '!field:String']
    steer: false

- id: filter-value-unescaped
  title: The engine pastes a filter value into a formula unescaped, so a quote, bracket or backslash in it drops every
    row
  exporters: [polars, flowframe, project]
  releases: '>=0.13.0'
  wrong_side: engine
  silent: true
  source: filter_expressions._render_value
  flows:
    known/filter-value-unescaped.yaml: [polars, flowframe, project]
  rules:
  - nodes: [filter]
    symptoms: [mismatch/rows, mismatch/values, engine-error/*]
    when: ['field:String|field:Categorical', value~quote|value~backslash|value~bracket|value~comment|value2~quote|value2~backslash|value2~bracket|value2~comment]

- id: final-gate-not-a-frame
  title: A final gate or subflow is returned as its node object, not as a frame
  exporters: [flowframe, project]
  releases: '>=0.22.0'
  wrong_side: export
  silent: false
  source: NativeHandlersMixin._bind_outputs
  flows:
    known/final-gate-not-a-frame.yaml: [flowframe, project]
    known/schema-subflow-sample.yaml: [flowframe, project]
    known/subflow-metadata-name-clash.yaml: [flowframe]
    known/subflow-no-parameter-rows.yaml: [flowframe]
  rules:
  - nodes: [gate]
    symptoms: [code-error/AttributeError object has*]
    when: [final]
  - nodes: [run_flow]
    symptoms: [code-error/AttributeError object has*]
    when: [final]
  - nodes: [custom_node]
    symptoms: [code-error/AttributeError object has*]
    when: [final, output_names#2]

- id: flow-input-falsy-sample
  title: Sample data whose first column holds only nulls, zeros or blanks is dropped
  exporters: [flowframe]
  releases: '>=0.22.0'
  wrong_side: export
  silent: true
  source: NativeHandlersMixin._handle_flow_input
  flows:
    known/flow-input-falsy-sample.yaml: [flowframe]
  rules:
  - nodes: [flow_input]
    symptoms: [mismatch/rows]
    when: ['table:falsy']

- id: flow-input-float16
  title: A flow input names a type that the flowfile module does not export
  exporters: [flowframe]
  releases: '>=0.22.0'
  wrong_side: export
  silent: false
  source: native_handlers.schema_literal
  flows:
    known/flow-input-float16.yaml: [flowframe]
  rules:
  - nodes: [flow_input]
    symptoms: [code-error/AttributeError module has*]
    when: ['table:type=Float16|table:type=UInt128']

- id: flow-input-merged-twice
  title: Combining frames that share a flow input copies it, and FlowFrame rejects the second name
  exporters: [flowframe]
  releases: '>=0.22.0'
  wrong_side: export
  silent: false
  source: combine_flow_graphs_with_mapping
  flows:
    known/flow-input-merged-twice.yaml: [flowframe]
  rules:
  - nodes: ['*']
    symptoms: [code-error/ValueError name is already*]
    when: ['below:flow_input', 'inputs:diamond|inputs:merged-before|below:join|below:union|below:cross_join|below:sql_query|below:polars_code',
      inputs#2|inputs#3]
    steer: false
  - nodes: ['*']
    symptoms: [code-error/ValueError name is already*]
    when: [flow.has=flow_output, 'inputs:diamond|inputs:merged-before']
    steer: false

- id: flow-input-sample-not-serialisable
  title: A flow input with Binary, Decimal or Duration sample data fails in the FlowFrame script
  exporters: [flowframe]
  releases: '>=0.22.0'
  wrong_side: export
  silent: false
  source: flowfile_frame.FlowInput
  flows:
    known/flow-input-sample-not-serialisable.yaml: [flowframe]
  rules:
  - nodes: [flow_input]
    symptoms: [code-error/NativeNodeError Could not*]
    when: ['table:type=Binary|table:type=Decimal|table:type=Duration|table:type=Time']

- id: flowframe-blank-column-name
  title: FlowFrame loses the name of a column that is called ""
  exporters: [flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: false
  source: flowfile_frame.expr.Column
  flows:
    known/flowframe-blank-column-name.yaml: [flowframe, project]
  rules:
  - nodes: ['*']
    symptoms: [code-error/*, mismatch/*]
    when: ['input:name~empty']

- id: flowframe-boolean-parameter-in-text
  title: A Boolean parameter inside a text of Polars code is spelled False in the FlowFrame script and false in the engine
  exporters: [flowframe, project]
  releases: '>=0.23.3'
  wrong_side: export
  silent: true
  source: param_codegen._rewrite_string_token
  flows:
    known/flowframe-boolean-parameter-in-text.yaml: [flowframe, project]
  rules:
  - nodes: [polars_code]
    symptoms: [mismatch/rows]
    when: ['polars_code:parameter=boolean']

- id: flowframe-builds-closed-branch
  title: FlowFrame evaluates the nodes behind a closed gate while it builds them, and fails where the engine skips them
  exporters: [flowframe, project]
  releases: '>=0.22.0'
  wrong_side: export
  silent: false
  source: flowfile_frame.native.materialise
  flows:
    known/flowframe-builds-closed-branch.yaml: [flowframe, project]
    known/subflow-ignores-gate.yaml: [flowframe]
  rules:
  - nodes: ['*']
    symptoms: [code-error/*]
    when: ['input:skipped']

- id: flowframe-dunder-name
  title: FlowFrame falls back to Polars code, which rejects any text with double underscores
  exporters: [flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: false
  source: PolarsCodeParser._validate_code
  flows:
    known/flowframe-dunder-name.yaml: [flowframe, project]
  rules:
  - nodes: ['*']
    symptoms: [code-error/ValueError Strings containing*]
    when: ['*~dunder|left_col~underscores|right_col~underscores|new_name~underscores']
    steer: false

- id: flowframe-in-loses-parentheses
  title: FlowFrame turns an expression back into a formula without parentheses around "in"
  exporters: [flowframe, project]
  releases: '>=0.18.0'
  wrong_side: export
  silent: false
  source: _membership_ff_repr
  flows:
    known/flowframe-in-loses-parentheses.yaml: [flowframe, project]
  rules:
  - nodes: [formula, filter]
    symptoms: [code-error/FormulaEntryError Formula cannot check for]
    when: ['op:in', 'fn:equals|fn:does_not_equal']

- id: flowframe-merged-graph-ids
  title: After FlowFrame has merged two graphs, it takes different frames for the same node
  exporters: [flowframe, project]
  releases: '>=0.22.0'
  wrong_side: export
  silent: false
  source: flowfile_frame.native.merge_frames
  flows:
    known/flowframe-merged-graph-ids.yaml: [flowframe, project]
    known/flowframe-merged-graph-ids-cb2f.yaml: [flowframe, project]
  rules:
  - nodes: [polars_code, sql_query]
    symptoms: [code-error/NativeNodeError reads each*]
    when: ['!below:no-op', inputs#3|inputs#2, 'inputs:merged-before|inputs:diamond']
    steer: false
  - nodes: [join, cross_join, fuzzy_match, union, wait_for, gate]
    symptoms: [code-error/NativeNodeError Node s not found*]
    when: ['inputs:merged-before', 'inputs:diamond', 'from:cross_join|from:join', 'from:join|from:union|from:fuzzy_match']
    steer: false
  - nodes: [cross_join, join]
    symptoms: [code-error/NativeNodeError reads each*]
    when: [flow.has=polars_code, 'inputs:merged-before']
    steer: false
  - nodes: [union]
    symptoms: [code-error/NativeNodeError reads each input node]
    when: [flow.has=polars_code|flow.has=sql_query, 'inputs:merged-before']
    steer: false

- id: flowframe-name-through-formula
  title: FlowFrame turns expressions into formulas, which cannot name a column with a quote, bracket or backslash
  exporters: [flowframe, project, api]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: flowfile_frame.expr.Column._ff_repr
  flows:
    known/flowframe-name-through-formula.yaml: [flowframe, project]
    known/flowframe-name-through-formula-2.yaml: [api]
    known/formula-column-name-misread-2.yaml: [flowframe, project]
  rules:
  - nodes: [join]
    symptoms: [code-error/*, mismatch/*]
    when: ['left_col~quote|left_col~apostrophe|left_col~backslash|left_col~newline|left_col~bracket|left_col~tab|left_col~comma|right_col~quote|right_col~apostrophe|right_col~backslash|right_col~newline|right_col~bracket|right_col~tab|right_col~comma|row:key&new_name~quote|row:key&new_name~apostrophe|row:key&new_name~backslash|row:key&new_name~newline|row:key&new_name~bracket']
  - nodes: [filter, formula]
    symptoms: [code-error/*, mismatch/*]
    when: [field~tab|field~quote|field~apostrophe|field~backslash|field~newline|field~bracket|field~comma|formula.column~tab|formula.column~quote|formula.column~apostrophe|formula.column~backslash|formula.column~newline|formula.column~bracket|formula.column~comma]
  - nodes: [select]
    symptoms: [code-error/*, mismatch/*]
    when: ['old_name~quote|old_name~apostrophe|old_name~backslash|old_name~newline|new_name~quote|new_name~apostrophe|new_name~backslash|new_name~newline|input:name~quote|input:name~apostrophe|input:name~backslash|input:name~newline']
  - nodes: [flow]
    symptoms: [engine-error/*, mismatch/*]
    when: [literal~backslash|literal~quote|literal~apostrophe|literal~newline|literal~bracket|literal~comma]

- id: flowframe-name-with-newline
  title: FlowFrame pastes a column name with a line break, quote or backslash into Polars code unescaped
  exporters: [flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: false
  source: flowfile_frame.expr.Column
  flows:
    known/flowframe-name-with-newline.yaml: [flowframe, project]
  rules:
  - nodes: [group_by, window_functions]
    symptoms: [code-error/*]
    when: [old_name~quote|old_name~apostrophe|old_name~backslash|old_name~newline|old_name~bracket|new_name~quote|new_name~apostrophe|new_name~backslash|new_name~newline|new_name~bracket|partition_by~quote|partition_by~apostrophe|partition_by~backslash|partition_by~newline|partition_by~bracket|column~quote|column~apostrophe|column~backslash|column~newline|column~bracket|new_column_name~quote|new_column_name~apostrophe|new_column_name~backslash|new_column_name~newline|new_column_name~bracket]
  - nodes: [sort, unique, unpivot, text_to_rows, cross_join, record_id, sample, union, fuzzy_match, data_cleansing]
    symptoms: [code-error/ValueError Invalid Python*, code-error/ColumnNotFound*]
    when: [column~quote|column~apostrophe|column~backslash|column~newline|columns~quote|columns~apostrophe|columns~backslash|columns~newline|index_columns~quote|index_columns~apostrophe|index_columns~backslash|index_columns~newline|value_columns~quote|value_columns~apostrophe|value_columns~backslash|value_columns~newline|old_name~quote|old_name~apostrophe|old_name~backslash|old_name~newline]
    steer: false

- id: flowframe-no-op-is-its-input
  title: A node that does nothing is its own input in the FlowFrame script, so a later node finds one frame twice
  exporters: [flowframe, project]
  releases: '>=0.22.0'
  wrong_side: export
  silent: false
  source: flowfile_frame.concat
  flows:
    known/flowframe-no-op-is-its-input.yaml: [flowframe, project]
    known/flowframe-no-op-is-its-input-d743.yaml: [flowframe, project]
  rules:
  - nodes: [polars_code, sql_query, union]
    symptoms: [code-error/NativeNodeError*]
    when: ['below:no-op', 'inputs:diamond']
    steer: false
  - nodes: ['*']
    symptoms: [code-error/NativeNodeError*cannot read both*, code-error/NativeNodeError Node already*]
    when: ['inputs:two-handles']
    steer: false
  - nodes: [polars_code, sql_query]
    symptoms: [code-error/NativeNodeError reads each input node]
    when: ['below:no-op', 'inputs:two-handles']
    steer: false

- id: formula-backslash-in-text
  title: A text literal with a quote or a backslash is changed on its way through FlowFrame
  exporters: [flowframe, project]
  releases: '>=0.22.0'
  wrong_side: export
  silent: true
  source: translate_advanced_filter
  flows:
    known/formula-backslash-in-text.yaml: [flowframe, project]
  rules:
  - nodes: [filter, formula]
    symptoms: [code-error/*, mismatch/*, engine-error/*]
    when: [literal~backslash|literal~quote]

- id: formula-checked-against-first-output
  title: The engine checks a formula below a node's second output against the schema of its first
  exporters: [project]
  releases: '>=0.18.0'
  wrong_side: engine
  silent: false
  source: settings_validation._main_input_polars_schema
  flows:
    known/formula-checked-against-first-output.yaml: [project]
  rules:
  - nodes: [formula]
    symptoms: [engine-error/Formula*]
    when: ['from:later-handle', 'input:mispredicted']

- id: formula-column-name-misread
  title: The engine misreads a reference to a column whose name holds a comma, a quote or a bracket, and a filter on it
    drops every row
  exporters: [polars, flowframe, project]
  releases: '>=0.18.0'
  wrong_side: engine
  silent: true
  source: polars_expr_transformer.process.preprocess
  flows:
    known/formula-column-name-misread.yaml: [flowframe, project]
    known/formula-column-name-misread-2.yaml: [polars]
  rules:
  - nodes: [filter]
    symptoms: [mismatch/rows, mismatch/values, engine-error/*]
    when: [field~tab|field~comma|field~bracket|field~newline|field~backslash|field~quote|field~apostrophe|field~padded]
  - nodes: [filter, formula]
    symptoms: [engine-error/*]
    when: [formula.column~tab|formula.column~comma|formula.column~bracket|formula.column~newline|formula.column~backslash]
  - nodes: [filter, formula]
    symptoms: [engine-error/*]
    when: [formula.column~apostrophe|formula.column~quote]

- id: formula-constant-text-function
  title: A text function of constants alone makes the engine fail
  exporters: [polars, flowframe, project]
  releases: '>=0.18.0'
  wrong_side: engine
  silent: false
  source: polars_expr_transformer.funcs (as_string_expr)
  flows:
    known/formula-constant-text-function.yaml: [polars, flowframe, project]
  rules:
  - nodes: [formula, multi_field_formula, filter]
    symptoms: [engine-error/Series length*, engine-error/Formula*Series*]
    when: ['fn:length:on-constant|fn:count_match:on-constant|fn:find_position:on-constant|fn:reverse:on-constant|fn:left:on-constant|fn:right:on-constant|fn:mid:on-constant|fn:substring:on-constant|fn:pad_left:on-constant|fn:pad_right:on-constant|fn:starts_with:on-constant|fn:ends_with:on-constant|fn:replace:on-constant|fn:repeat:on-constant|fn:split:on-constant|fn:contains:on-constant|fn:uppercase:on-constant|fn:lowercase:on-constant|fn:titlecase:on-constant|fn:trim:on-constant|fn:left_trim:on-constant|fn:right_trim:on-constant']

- id: formula-date-trim-unit
  title: date_trim is exported with its unit word in the place of an interval
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: false
  source: polars_expr_transformer.code_gen (date_trim)
  flows:
    known/formula-date-trim-unit.yaml: [polars, flowframe, project]
  rules:
  - nodes: [formula, filter]
    symptoms: [code-error/InvalidOperationError expected leading*, code-error/*Error*]
    when: ['fn:date_trim']

- id: formula-exponent
  title: The engine cannot parse a number with an exponent
  exporters: [flowframe, project]
  releases: '>=0.18.0'
  wrong_side: engine
  silent: false
  source: polars_expr_transformer.process.tokenize
  flows:
    known/formula-exponent.yaml: [flowframe, project]
  rules:
  - nodes: [filter, formula]
    symptoms: [engine-error/*Unexpected token*]
    when: ['literal:exponent']

- id: formula-format-date-default
  title: format_date without a format gives the date in the engine and the full timestamp in the export
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: polars_expr_transformer.code_gen (format_date)
  flows:
    known/formula-format-date-default.yaml: [polars, flowframe, project]
  rules:
  - nodes: [formula, filter]
    symptoms: [mismatch/values, mismatch/rows]
    when: ['fn:format_date#1']

- id: formula-hashlib-missing
  title: A hash function of the FlowFrame script needs hashlib, which Polars code nodes cannot see
  exporters: [flowframe, project]
  releases: '>=0.18.0'
  wrong_side: export
  silent: false
  source: FlowGraphToFlowFrameConverter._translate_to_ff_code
  flows:
    known/formula-hashlib-missing.yaml: [flowframe, project]
    known/formula-hashlib-missing-a1fc.yaml: [flowframe]
  rules:
  - nodes: [formula, filter]
    symptoms: [code-error/NameError name is not*]
    when: ['fn:md5|fn:sha1|fn:sha256|fn:sha512']
  - nodes: [formula, filter]
    symptoms: [code-error/NativeNodeError Running the flow failed]
    when: ['fn:md5|fn:sha1|fn:sha256|fn:sha512', 'below:gate|below:run_flow']

- id: formula-is-string
  title: is_string makes the engine fail
  exporters: [flowframe, project]
  releases: '>=0.18.0'
  wrong_side: engine
  silent: false
  source: polars_expr_transformer.funcs.is_string
  flows:
    known/formula-is-string.yaml: [flowframe, project]
  rules:
  - nodes: [formula, filter, multi_field_formula, gate]
    symptoms: [engine-error/*]
    when: ['fn:is_string']

- id: formula-name-unescaped
  title: A formula's output name is pasted into the FlowFrame script unescaped
  exporters: [flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: _formula_entry_native_expr
  flows:
    known/formula-name-unescaped.yaml: [flowframe, project]
  rules:
  - nodes: [formula]
    symptoms: [code-error/*, mismatch/*]
    when: [name~quote|name~backslash|name~newline]

- id: formula-parameter-in-column-name
  title: The engine quotes a text parameter that stands inside a column reference of a formula
  exporters: [polars, flowframe, project]
  releases: '>=0.23.3'
  wrong_side: engine
  silent: false
  source: parameter_resolver.resolve_expression_parameters
  flows:
    known/formula-parameter-in-column-name.yaml: [polars, flowframe, project]
  rules:
  - nodes: [formula, filter]
    symptoms: [engine-error/expression could not be]
    when: [formula.column~reference]

- id: formula-pl-prefix-in-literal
  title: '"pl." inside a text literal becomes "ff."'
  exporters: [flowframe, project]
  releases: '>=0.23.3'
  wrong_side: export
  silent: true
  source: polars_expr_transformer.to_flowframe_code
  flows:
    known/formula-pl-prefix-in-literal.yaml: [flowframe, project]
    known/formula-pl-prefix-in-literal-sample.yaml: [flowframe, project]
  rules:
  - nodes: [formula, filter]
    symptoms: [mismatch/values, mismatch/rows]
    when: [literal~module|formula.column~module]

- id: formula-repeat-zero
  title: repeat with a count of 0 fails in the export
  exporters: [polars]
  releases: '>=0.12.2'
  wrong_side: export
  silent: false
  source: polars_expr_transformer.code_gen (repeat)
  flows:
    known/formula-repeat-zero.yaml: [polars]
  rules:
  - nodes: [formula, filter]
    symptoms: [code-error/ComputeError expression*]
    when: ['fn:repeat.2=literal']

- id: formula-replace-by-column
  title: replace with a column as the text to find makes the engine fail
  exporters: [polars, flowframe, project]
  releases: '>=0.18.0'
  wrong_side: engine
  silent: false
  source: polars_expr_transformer.funcs.replace
  flows:
    known/formula-replace-by-column.yaml: [polars, flowframe, project]
  rules:
  - nodes: [formula, filter, multi_field_formula]
    symptoms: [engine-error/*]
    when: ['fn:replace.2=column|fn:replace.2=call|fn:replace.3=column|fn:replace.3=call']

- id: formula-similarity-of-constant
  title: string_similarity with a constant as its first text makes the engine fail
  exporters: [polars, flowframe, project]
  releases: '>=0.18.0'
  wrong_side: engine
  silent: false
  source: polars_expr_transformer.funcs.string_similarity
  flows:
    known/formula-similarity-of-constant.yaml: [polars, flowframe, project]
  rules:
  - nodes: [formula, filter]
    symptoms: [engine-error/the plugin failed*, engine-error/Series*]
    when: ['fn:string_similarity:on-constant']

- id: formula-text-function-on-number
  title: The engine casts the argument of a text function to text, and the export does not
  exporters: [polars, flowframe, project]
  releases: '>=0.18.0'
  wrong_side: export
  silent: false
  source: polars_expr_transformer.code_gen
  flows:
    known/formula-text-function-on-number.yaml: [polars, flowframe, project]
    known/formula-text-function-on-number-1817.yaml: [polars, flowframe, project]
  rules:
  - nodes: [formula, filter]
    symptoms: [code-error/InvalidOperationError expected String*]
    when: ['fn:contains', 'formula:Int*|formula:UInt*|formula:Float*|formula:Date*|formula:Boolean|literal:number']
  - nodes: [formula, filter]
    symptoms: [code-error/InvalidOperationError*, code-error/SchemaError*]
    when: ['fn:right', 'formula:Int*|formula:UInt*|formula:Float*|formula:Date*|formula:Boolean']
  - nodes: [filter]
    symptoms: [code-error/InvalidOperationError expected String*]
    when: [operator=contains|operator=not_contains|operator=starts_with|operator=ends_with, '!field:String']
  - nodes: [formula, filter]
    symptoms: [code-error/InvalidOperationError operation not*]
    when: ['fn:replace', 'formula:Int*|formula:UInt*|formula:Float*']
  - nodes: [formula, filter]
    symptoms: [code-error/InvalidOperationError expected String type got]
    when: ['op:in', 'literal:number']
    steer: false

- id: formula-text-parameter-unquoted
  title: A text parameter in a formula is pasted in without its quotes
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: param_codegen.apply_param_sentinels
  flows:
    known/formula-text-parameter-unquoted.yaml: [polars, flowframe, project]
    known/formula-hashlib-missing.yaml: [polars]
  rules:
  - nodes: [formula, filter, multi_field_formula, dynamic_rename]
    symptoms: [code-error/*, mismatch/*]
    when: ['formula:parameter=string|formula:parameter=enum']

- id: formula-whitespace-in-text
  title: The engine turns a tab, a line break or a run of spaces inside a text literal into one space
  exporters: [polars, api, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: engine
  silent: true
  source: polars_expr_transformer.process.preprocess
  flows:
    known/formula-whitespace-in-text.yaml: [polars]
    known/formula-whitespace-in-text-2.yaml: [api]
    known/formula-whitespace-in-text-1d88.yaml: [polars, flowframe, project]
  rules:
  - nodes: [filter]
    symptoms: [mismatch/rows, mismatch/values]
    when: [value~tab|value~newline|value2~tab|value2~newline]
  - nodes: [flow]
    symptoms: [mismatch/*]
    when: [literal~tab]
  - nodes: [filter, formula]
    symptoms: [mismatch/rows, mismatch/values]
    when: [literal~tab|literal~newline]
  - nodes: [filter]
    symptoms: [mismatch/rows]
    when: [value~tab|value~newline, operator=contains|operator=not_contains|operator=starts_with|operator=ends_with|operator=not_in]

- id: formula-whole-parameter
  title: A formula that is nothing but a number parameter is passed on as a number, not as text
  exporters: [polars, flowframe, project]
  releases: '>=0.13.0'
  wrong_side: export
  silent: false
  source: param_codegen._rewrite_string_token
  flows:
    known/formula-whole-parameter.yaml: [polars, flowframe, project]
  rules:
  - nodes: [formula, filter]
    symptoms: [code-error/*]
    when: ['formula:parameter=*', '!formula:embedded']

- id: fuzzy-match-empty-input
  title: A fuzzy match on an empty input names its columns differently on each side, or fails on one
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: pl_fuzzy_frame_match.fuzzy_match_dfs
  flows:
    known/fuzzy-match-empty-input.yaml: [polars]
    known/fuzzy-match-empty-input-2.yaml: [flowframe, project]
  rules:
  - nodes: [fuzzy_match]
    symptoms: [code-error/DuplicateError*, engine-error/projections*, mismatch/columns]
    when: ['input:empty', 'inputs:shared-names']
  - nodes: [fuzzy_match]
    symptoms: [mismatch/columns]
    when: ['input:empty']

- id: fuzzy-match-name-clash
  title: The engine and the export settle the clashing column names of a fuzzy match differently
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: false
  source: TransformHandlersMixin._fuzzy_match_inputs
  flows:
    known/fuzzy-match-name-clash.yaml: [polars]
    known/fuzzy-match-name-clash-dd53.yaml: [flowframe, project]
    known/schema-fuzzy-match-name-clash.yaml: [flowframe, project]
  rules:
  - nodes: [fuzzy_match]
    symptoms: [engine-error/column is duplicate*, mismatch/columns, mismatch/values, mismatch/types, code-error/DuplicateError*,
      code-error/ColumnNotFound*]
    when: ['inputs:shared-names|inputs:same', '!input:mispredicted']
    steer: false
  - nodes: [fuzzy_match]
    symptoms: [code-error/DuplicateError column is duplicate]
    when: ['inputs:shared-names', 'input:name~suffixed']
    steer: false

- id: fuzzy-match-trusts-predicted-columns
  title: A fuzzy match renames and drops by the predicted columns of its inputs, not the real ones
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: TransformHandlersMixin._fuzzy_select
  flows:
    known/fuzzy-match-trusts-predicted-columns.yaml: [polars, flowframe, project]
  rules:
  - nodes: [fuzzy_match]
    symptoms: [code-error/*, mismatch/*, engine-error/*]
    when: ['input:mispredicted']

- id: gate-list-parameter
  title: A parameter that holds a gate's list of values is exported as one member
  exporters: [polars]
  releases: '>=0.17.0'
  wrong_side: export
  silent: true
  source: _gate_condition_expr
  flows:
    known/gate-list-parameter.yaml: [polars]
  rules:
  - nodes: [gate]
    symptoms: [mismatch/gate, mismatch/rows]
    when: ['value:parameter=*', operator=in|operator=not_in]

- id: graph-solver-name-unescaped
  title: A graph solver's column names are pasted into the FlowFrame script unescaped
  exporters: [flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: false
  source: FlowGraphToFlowFrameConverter._handle_graph_solver
  flows:
    known/graph-solver-name-unescaped.yaml: [flowframe, project]
  rules:
  - nodes: [graph_solver]
    symptoms: [code-error/*, mismatch/*]
    when: [col_from~quote|col_from~backslash|col_from~newline|col_to~quote|col_to~backslash|col_to~newline|output_column_name~quote|output_column_name~backslash|output_column_name~newline]

- id: group-by-nothing
  title: A group by without columns gives no row in the engine and one in the Polars script
  exporters: [polars]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: TransformHandlersMixin._handle_group_by
  flows:
    known/group-by-nothing.yaml: [polars]
  rules:
  - nodes: [group_by]
    symptoms: [mismatch/rows]
    when: [agg_cols#0]

- id: group-by-parameter-in-default-name
  title: An aggregate's default name, made from a parameter, is exported with the exporter's placeholder in it
  exporters: [polars, flowframe, project]
  releases: '>=0.13.0'
  wrong_side: export
  silent: true
  source: param_codegen._SENTINEL_RE
  flows:
    known/group-by-parameter-in-default-name.yaml: [polars, flowframe, project]
  rules:
  - nodes: [group_by]
    symptoms: [mismatch/columns, code-error/ValueError Strings*]
    when: ['column:parameter=*', '!new_name&column:parameter=*']

- id: group-spans-graphs
  title: A group that holds nodes of two separate sources fails in the FlowFrame script
  exporters: [flowframe, project]
  releases: '>=0.23.0'
  wrong_side: export
  silent: false
  source: FlowGraphToFlowFrameConverter._tag_group
  flows:
    known/group-spans-graphs.yaml: [flowframe, project]
    known/group-spans-graphs-2415.yaml: [project]
    known/group-spans-graphs-e05d.yaml: [project]
    known/group-spans-graphs-c2c5.yaml: [flowframe, project]
  rules:
  - nodes: ['*']
    symptoms: [code-error/NativeNodeError FlowGroup*]
    when: ['group:spans-sources']
  - nodes: ['*']
    symptoms: [code-error/NativeNodeError FlowGroup belongs to another]
    when: [group, 'from:run_flow']
  - nodes: ['*']
    symptoms: [code-error/NativeNodeError FlowGroup belongs to another]
    when: [flow.group=*, flow.has=merge]
    steer: false

- id: hash-below-deferred-node
  title: A hash function is exported as a lambda, which FlowFrame cannot defer below a gate or a subflow
  exporters: [flowframe]
  releases: '>=0.22.0'
  wrong_side: export
  silent: false
  source: FlowGraphToFlowFrameConverter._handle_formula
  flows:
    known/hash-below-deferred-node.yaml: [flowframe]
  rules:
  - nodes: [formula, filter]
    symptoms: [code-error/NativeNodeError This operation has no]
    when: ['fn:md5|fn:sha1|fn:sha256|fn:sha512', 'below:gate|below:run_flow']

- id: hierarchy-trusts-predicted-types
  title: A hierarchy's id columns are cast by their predicted types, not the real ones
  exporters: [polars]
  releases: '>=0.22.0'
  wrong_side: export
  silent: true
  source: _hierarchy_node_id_args
  flows:
    known/hierarchy-trusts-predicted-types.yaml: [polars]
  rules:
  - nodes: [explode_hierarchy]
    symptoms: [code-error/*, mismatch/*]
    when: ['input:mispredicted']

- id: join-column-parameter
  title: A parameter among a join's column names is not matched with the names around it
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: false
  source: JoinHandlersMixin._handle_standard_join
  flows:
    known/join-column-parameter.yaml: [polars, flowframe, project]
  rules:
  - nodes: [join, fuzzy_match]
    symptoms: [code-error/*, mismatch/*]
    when: ['column:parameter=*|new_name:parameter=*']

- id: join-dropped-key-takes-new-name
  title: A right key that is both dropped and renamed still claims its new name, on one side only
  exporters: [polars, flowframe, project]
  releases: '>=0.13.0'
  wrong_side: export
  silent: true
  source: JoinHandlersMixin._handle_right_join_keys
  flows:
    known/join-dropped-key-takes-new-name.yaml: [polars, flowframe, project]
    known/join-dropped-key-takes-new-name-6049.yaml: [polars, flowframe, project]
  rules:
  - nodes: [join]
    symptoms: [mismatch/columns]
    when: ['row:right&row:key&row:renamed&keep=false']
    steer: false
  - nodes: [join]
    symptoms: [engine-error/Join is not valid]
    when: ['row:right&row:key&row:renamed&keep=false']
    steer: false

- id: join-dropped-left-key-clash
  title: A right column named like a dropped left key gets a suffix in the export only
  exporters: [polars, flowframe, project]
  releases: '>=0.13.0'
  wrong_side: export
  silent: true
  source: _handle_left_inner_join_keys
  flows:
    known/join-dropped-left-key-clash.yaml: [polars, flowframe, project]
  rules:
  - nodes: [join]
    symptoms: [code-error/*, mismatch/*, engine-error/*]
    when: ['row:left&row:key&keep=false&row:clash', '!how=semi', '!how=anti', '!how=right']
  - nodes: [join]
    symptoms: [mismatch/columns, mismatch/values, mismatch/types, code-error/DuplicateError*, code-error/ColumnNotFound*]
    when: ['row:key&keep=false&old_name~suffixed', 'inputs:shared-names']

- id: join-full-leaks-key
  title: A join of type "full" leaves internal key names in its result
  exporters: [polars, flowframe, project, api]
  releases: '>=0.12.2'
  wrong_side: engine
  silent: true
  source: FlowDataEngine.join
  flows:
    known/join-full-leaks-key.yaml: [polars, flowframe, project]
    known/join-full-leaks-key-2.yaml: [api, polars]
    known/schema-full-join-keys.yaml: [polars]
  rules:
  - nodes: [join]
    symptoms: [code-error/*, mismatch/*, engine-error/*]
    when: [how=full]
  - nodes: [flow]
    symptoms: [mismatch/columns]
    when: [how=full]
  - nodes: [flow]
    symptoms: [engine-error/DuplicateError*, mismatch/*]
    when: [how=full]

- id: join-key-suffix-clash
  title: A left or inner join leaves a right key under its old name, where it clashes with a renamed column
  exporters: [polars, flowframe, project]
  releases: '>=0.13.0'
  wrong_side: export
  silent: false
  source: _apply_pre_join_transformations
  flows:
    known/join-key-suffix-clash.yaml: [polars, flowframe, project]
  rules:
  - nodes: [join]
    symptoms: [code-error/DuplicateError*, code-error/ValueError Select*, code-error/ValueError Join*, mismatch/columns,
      mismatch/values, mismatch/types]
    when: ['row:right&row:key&old_name~suffixed|new_name~suffixed&row:right|row:right&row:key&row:renamed', 'inputs:shared-names|new_name:exists',
      '!how=right', '!how=outer', '!how=full', '!how=semi', '!how=anti']
    steer: false

- id: join-no-auto-rename
  title: The export renames clashing columns even where the join is set not to
  exporters: [polars, flowframe, project]
  releases: '>=0.23.0'
  wrong_side: export
  silent: false
  source: JoinHandlersMixin._handle_standard_join
  flows:
    known/join-no-auto-rename.yaml: [polars, flowframe, project]
  rules:
  - nodes: [join]
    symptoms: [engine-error/Join is not valid]
    when: [auto_generate_selection=false]

- id: join-outer-dropped-key-clash
  title: In an outer join, a dropped right key takes the left column of the same name with it
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: _handle_outer_join_keys
  flows:
    known/join-outer-dropped-key-clash.yaml: [polars, flowframe, project]
  rules:
  - nodes: [join]
    symptoms: [code-error/*, mismatch/*, engine-error/*]
    when: [how=outer, 'row:right&row:key&keep=false&row:clash']

- id: join-right-dropped-key-clash
  title: In a right join, a dropped right key takes the left column of the same name with it
  exporters: [polars, flowframe, project]
  releases: '>=0.13.0'
  wrong_side: export
  silent: true
  source: _handle_right_join_keys
  flows:
    known/join-right-dropped-key-clash.yaml: [polars, flowframe, project]
  rules:
  - nodes: [join]
    symptoms: [code-error/*, mismatch/*, engine-error/*]
    when: [how=right, 'row:right&row:key&keep=false&row:clash']

- id: join-stale-column
  title: A join that lists a column removed upstream is skipped over by the engine and fails in the export
  exporters: [polars, flowframe, project]
  releases: '>=0.13.0'
  wrong_side: export
  silent: false
  source: _apply_pre_join_transformations
  flows:
    known/join-stale-column.yaml: [polars, flowframe, project]
  rules:
  - nodes: [join]
    symptoms: [code-error/ColumnNotFoundError, mismatch/columns, engine-error/Join is not*]
    when: ['old_name:missing']

- id: join-unlisted-columns
  title: Columns missing from a join's select lists are handled by the engine but not by the export
  exporters: [polars, flowframe, project]
  releases: '>=0.13.0'
  wrong_side: export
  silent: true
  source: JoinHandlersMixin._handle_standard_join
  flows:
    known/join-unlisted-columns.yaml: [polars, flowframe, project]
  rules:
  - nodes: [join]
    symptoms: [mismatch/columns, mismatch/values, mismatch/types, code-error/ColumnNotFoundError, code-error/DuplicateError*,
      code-error/Exception Join is*, code-error/ValueError Join is*]
    when: ['left.select:partial|right.select:partial', '!how=semi', '!how=anti']
  - nodes: [join]
    symptoms: [code-error/ValueError Select is*]
    when: ['left.select:partial|right.select:partial']
    steer: false

- id: list-files-eager
  title: A file listing is an eager frame in the export, and the nodes below it fail
  exporters: [polars, flowframe, project]
  releases: '>=0.20.0'
  wrong_side: export
  silent: false
  source: ConnectorHandlersMixin._handle_list_files
  flows:
    known/list-files-eager.yaml: [polars, flowframe, project]
  rules:
  - nodes: ['*']
    symptoms: [code-error/AttributeError*, code-error/TypeError*, code-error/ValueError Failed to*]
    when: ['below:list_files']

- id: manual-input-categorical
  title: A Categorical manual input is exported as String
  exporters: [polars]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: get_manual_schema_input
  flows:
    known/manual-input-categorical.yaml: [polars]
  rules:
  - nodes: [manual_input, flow_input]
    symptoms: [mismatch/types]
    when: ['table:type=Categorical']

- id: manual-input-name-parameter
  title: A parameter in a manual input's column name is filled in by the export and not by the engine
  exporters: [polars, flowframe, project]
  releases: '>=0.13.0'
  wrong_side: engine
  silent: true
  source: parameter_resolver.apply_parameters_in_place
  flows:
    known/manual-input-name-parameter.yaml: [polars, flowframe, project]
  rules:
  - nodes: [manual_input]
    symptoms: [mismatch/columns, code-error/DuplicateError*]
    when: ['table:name~reference']

- id: ndjson-file-paths-ignored
  title: The engine ignores the file path column of an NDJSON file, and the export adds it
  exporters: [polars]
  releases: '>=0.20.0'
  wrong_side: engine
  silent: true
  source: create_from_path_ndjson
  flows:
    known/ndjson-file-paths-ignored.yaml: [polars]
  rules:
  - nodes: [read]
    symptoms: [mismatch/columns]
    when: [file_type=ndjson, include_file_paths]

- id: output-field-config-ignored
  title: A node's output field configuration is not exported
  exporters: [polars, flowframe, project]
  releases: '>=0.18.0'
  wrong_side: export
  silent: true
  source: FlowGraphCodeConverter._generate_node_code
  flows:
    known/output-field-config-ignored.yaml: [polars, flowframe, project]
    known/schema-field-config.yaml: [polars, flowframe, project]
    known/output-field-config-ignored-cc37.yaml: [polars]
  rules:
  - nodes: ['*']
    symptoms: [mismatch/columns, code-error/*, engine-error/Data type validation*, engine-error/Missing required columns*]
    when: [output_field_config]
  - nodes: ['*']
    symptoms: [mismatch/types]
    when: [output_field_config]

- id: output-format-not-written
  title: IPC, NDJSON and Avro outputs are silently not written
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: FlowGraphCodeConverter._handle_output
  flows:
    known/output-format-not-written.yaml: [polars, flowframe, project]
  rules:
  - nodes: [output]
    symptoms: [mismatch/*, engine-error/*]
    when: [file_type=ipc|file_type=ndjson|file_type=avro]

- id: output-write-mode-ignored
  title: A CSV or Parquet output always overwrites, also when set to append or to leave an existing file alone
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: FlowGraphCodeConverter._handle_output
  flows:
    known/output-write-mode-ignored.yaml: [polars, flowframe, project]
  rules:
  - nodes: [output]
    symptoms: [mismatch/*]
    when: [file_type=csv, write_mode=append, 'file:exists']
  - nodes: [output]
    symptoms: [mismatch/*]
    when: [file_type=csv|file_type=parquet, write_mode=create, 'file:exists']

- id: parameter-empty-number
  title: A number parameter without a default is exported with the default ""
  exporters: [flowframe, project]
  releases: '>=0.13.0'
  wrong_side: export
  silent: false
  source: param_codegen.parameter_default_repr
  flows:
    known/parameter-empty-number.yaml: [flowframe, project]
  rules:
  - nodes: ['*']
    symptoms: [code-error/*, mismatch/*, engine-error/*]
    when: [flow.parameter~empty, 'parameter|*:parameter=*']

- id: parameter-in-column-name-flowframe
  title: FlowFrame rejects a select below a column that is named through a parameter
  exporters: [flowframe, project]
  releases: '>=0.22.0'
  wrong_side: export
  silent: false
  source: FlowGraphCodeConverter._input_column_names
  flows:
    known/parameter-in-column-name-flowframe.yaml: [flowframe, project]
  rules:
  - nodes: ['*']
    symptoms: [code-error/NativeNodeError Flow parameters*]
    when: ['below:parameter-name']
    steer: false

- id: parameter-in-raw-text
  title: A parameter inside a raw, formatted or triple-quoted text of Polars code is not filled in
  exporters: [polars]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: param_codegen._rewrite_string_token
  flows:
    known/parameter-in-raw-text.yaml: [polars]
  rules:
  - nodes: [polars_code]
    symptoms: [code-error/*, mismatch/*]
    when: ['polars_code:parameter=*', 'code:prefixed-text|code:triple-quote']

- id: parameter-name-not-checked
  title: A parameter becomes an argument unchecked, even if it is named after a keyword, a module or a builtin
  exporters: [polars, flowframe, project]
  releases: '>=0.13.0'
  wrong_side: export
  silent: false
  source: param_codegen.codegen_parameters
  flows:
    known/parameter-name-not-checked.yaml: [polars, flowframe, project]
    known/param-keyword-name-sample.yaml: [polars, flowframe, project]
  rules:
  - nodes: ['*']
    symptoms: [code-error/SyntaxError]
    when: [flow.parameter~keyword]
  - nodes: ['*']
    symptoms: [code-error/AttributeError*, code-error/TypeError*]
    when: [flow.parameter=pl|flow.parameter=ff|flow.parameter=datetime|flow.parameter=str|flow.parameter=len]

- id: pivot-below-deferred-node
  title: A pivot or a first-row rename below a subflow or a gate looks at a frame that has no rows yet
  exporters: [flowframe]
  releases: '>=0.22.0'
  wrong_side: export
  silent: false
  source: flowfile_frame.FlowFrame.pivot
  flows:
    known/pivot-below-deferred-node.yaml: [flowframe]
  rules:
  - nodes: [pivot]
    symptoms: [code-error/ValueError Failed to fetch*, mismatch/columns]
    when: ['below:run_flow|below:gate']
  - nodes: [dynamic_rename]
    symptoms: [code-error/ValueError Dynamic rename*]
    when: [rename_mode=first_row, 'below:run_flow|below:gate']

- id: pivot-column-called-vals
  title: A pivot column or index called "vals", or like its aggregation, makes the engine fail
  exporters: [polars]
  releases: '>=0.12.2'
  wrong_side: engine
  silent: false
  source: PivotInput.get_values_expr
  flows:
    known/pivot-column-called-vals.yaml: [polars]
  rules:
  - nodes: [pivot]
    symptoms: [engine-error/projections*, engine-error/column with*, engine-error/duplicate*, engine-error/*duplicate*]
    when: ['pivot_column~reserved|index_columns~reserved|pivot_column:holds~reserved']

- id: pivot-count-includes-nulls
  title: A pivot with "count" counts nulls in the Polars script
  exporters: [polars]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: TransformHandlersMixin._handle_pivot
  flows:
    known/pivot-count-includes-nulls.yaml: [polars]
    known/pivot-count-includes-nulls-sample.yaml: [polars]
  rules:
  - nodes: [pivot]
    symptoms: [mismatch/values]
    when: [aggregations=count, 'value_col:null']

- id: pivot-empty-input
  title: A pivot of no rows makes the engine fail
  exporters: [polars]
  releases: '>=0.12.2'
  wrong_side: engine
  silent: false
  source: fetch_unique_values
  flows:
    known/pivot-empty-input.yaml: [polars]
  rules:
  - nodes: [pivot]
    symptoms: [engine-error/Failed to fetch*]
    when: ['input:empty']

- id: pivot-keys-with-one-name
  title: Pivot keys that print alike are merged by the engine and make the Polars script fail
  exporters: [polars]
  releases: '>=0.12.2'
  wrong_side: engine
  silent: false
  source: FlowDataEngine.do_pivot
  flows:
    known/pivot-keys-with-one-name.yaml: [polars]
  rules:
  - nodes: [pivot]
    symptoms: [code-error/DuplicateError column with*]
    when: ['pivot_column:Time']

- id: pivot-len
  title: The aggregation "len" makes the engine fail
  exporters: [polars]
  releases: '>=0.12.2'
  wrong_side: engine
  silent: false
  source: AggColl.agg_func
  flows:
    known/pivot-len.yaml: [polars]
  rules:
  - nodes: [pivot]
    symptoms: [engine-error/len takes*]
    when: [aggregations=len]

- id: pivot-name-unescaped
  title: A pivot's column names are pasted into the FlowFrame script unescaped
  exporters: [flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: false
  source: FlowGraphToFlowFrameConverter._handle_pivot
  flows:
    known/pivot-name-unescaped.yaml: [flowframe, project]
  rules:
  - nodes: [pivot]
    symptoms: [code-error/*]
    when: [pivot_column~quote|pivot_column~apostrophe|pivot_column~backslash|pivot_column~newline|value_col~quote|value_col~apostrophe|value_col~backslash|value_col~newline]

- id: pivot-no-aggregation
  title: A pivot without an aggregation makes the engine fail, and is exported with "first"
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: engine
  silent: false
  source: FlowDataEngine.do_pivot
  flows:
    known/pivot-no-aggregation.yaml: [polars, flowframe, project]
  rules:
  - nodes: [pivot]
    symptoms: [engine-error/expected at least*]
    when: [aggregations#0]

- id: pivot-null-key
  title: A null in the pivot column makes the engine fail
  exporters: [polars]
  releases: '>=0.12.2'
  wrong_side: engine
  silent: false
  source: FlowDataEngine.do_pivot
  flows:
    known/pivot-null-key.yaml: [polars]
    known/pivot-null-key-sample.yaml: [polars]
  rules:
  - nodes: [pivot]
    symptoms: [engine-error/is not an instance*]
    when: ['pivot_column:null']

- id: pivot-second-aggregation-dropped
  title: Only a pivot's first aggregation is exported
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: TransformHandlersMixin._handle_pivot
  flows:
    known/pivot-second-aggregation-dropped.yaml: [polars, flowframe, project]
  rules:
  - nodes: [pivot]
    symptoms: [mismatch/columns]
    when: [aggregations#2]

- id: pivot-stops-at-200-keys
  title: The engine keeps only the first 200 keys of a pivot, and the Polars script keeps them all
  exporters: [polars]
  releases: '>=0.12.2'
  wrong_side: engine
  silent: true
  source: FlowDataEngine.do_pivot
  flows:
    known/pivot-stops-at-200-keys.yaml: [polars]
  rules:
  - nodes: [pivot]
    symptoms: [mismatch/columns]
    when: ['input:long']

- id: pivot-temp-index-clash
  title: A pivot without index columns overwrites a column called _temp_index_ or __temp__
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: _handle_pivot_no_index
  flows:
    known/pivot-temp-index-clash.yaml: [polars, flowframe, project]
  rules:
  - nodes: [pivot]
    symptoms: [code-error/*, mismatch/*, engine-error/*]
    when: [index_columns#0, value_col~reserved|pivot_column~reserved]

- id: pivot-unknown-aggregation
  title: The aggregations "n_unique" and "concat" are passed to a pivot call that has neither
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: false
  source: TransformHandlersMixin._handle_pivot
  flows:
    known/pivot-unknown-aggregation.yaml: [polars, flowframe, project]
  rules:
  - nodes: [pivot]
    symptoms: [code-error/ValueError invalid input*, code-error/ValueError Invalid*]
    when: [aggregations=n_unique|aggregations=concat]

- id: polars-code-blank-line-in-text
  title: Blank lines inside a multi-line text are treated differently by the engine and the export
  exporters: [polars]
  releases: '>=0.12.2'
  wrong_side: engine
  silent: true
  source: remove_comments_and_docstrings
  flows:
    known/polars-code-blank-line-in-text.yaml: [polars]
  rules:
  - nodes: [polars_code]
    symptoms: [mismatch/values]
    when: ['code:triple-quote', 'code:lines']

- id: polars-code-dunder-text
  title: The engine rejects Polars code with a text such as "__temp__", which the export runs
  exporters: [polars]
  releases: '>=0.23.3'
  wrong_side: engine
  silent: false
  source: PolarsCodeParser._validate_code
  flows:
    known/polars-code-dunder-text.yaml: [polars]
  rules:
  - nodes: [polars_code]
    symptoms: [engine-error/Strings containing*]
    when: ['code:dunder']

- id: polars-code-eager-result
  title: Polars code that returns a DataFrame stays eager in the export, and the nodes below it fail
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: false
  source: FlowGraphCodeConverter._handle_polars_code
  flows:
    known/polars-code-eager-result.yaml: [polars, flowframe, project]
    known/polars-code-eager-result-d195.yaml: [polars, flowframe, project]
  rules:
  - nodes: ['*']
    symptoms: [code-error/AttributeError*, code-error/TypeError*, code-error/ValueError*, engine-error/object has*]
    when: ['below:eager-code', 'below:polars_code']
  - nodes: [polars_code]
    symptoms: [code-error/NativeNodeError Could not build the]
    when: ['below:eager-code', 'below:polars_code']

- id: polars-code-function-shadows-variable
  title: A Polars code function named like a generated variable replaces it
  exporters: [polars, flowframe, project]
  releases: '>=0.23.0'
  wrong_side: export
  silent: false
  source: FlowGraphCodeConverter._handle_polars_code
  flows:
    known/polars-code-function-shadows-variable.yaml: [polars, flowframe, project]
  rules:
  - nodes: ['*']
    symptoms: [code-error/AttributeError*, code-error/TypeError*, code-error/NativeNodeError*, code-error/ValueError*]
    when: [flow.function=source]

- id: polars-code-multiline-text-indent
  title: A multi-line text in Polars code breaks the indentation of the FlowFrame script
  exporters: [flowframe, project]
  releases: '>=0.22.0'
  wrong_side: export
  silent: false
  source: snippet_function_lines
  flows:
    known/polars-code-multiline-text-indent.yaml: [flowframe, project]
    known/polars-code-blank-line-in-text.yaml: [flowframe, project]
  rules:
  - nodes: [polars_code]
    symptoms: [code-error/IndentationError, mismatch/values]
    when: ['code:triple-quote', 'code:lines']
  - nodes: [polars_code]
    symptoms: [code-error/IndentationError]
    when: ['code:parenthesised']

- id: polars-code-other-variable
  title: The export accepts Polars code that never assigns output_df, and the engine does not
  exporters: [polars]
  releases: '>=0.22.0'
  wrong_side: export
  silent: false
  source: _polars_code_function_body
  flows:
    known/polars-code-other-variable.yaml: [polars]
  rules:
  - nodes: [polars_code]
    symptoms: [engine-error/name is not*]
    when: ['!code:output_df', '!code:def', 'code:assignment|code:parenthesised', '!code:return']

- id: project-custom-node-below-gate
  title: In the project a custom node leaves a node that is not set up, so a gate below it cannot run
  exporters: [project]
  releases: '>=0.22.0'
  wrong_side: export
  silent: false
  source: FlowGraphToFlowFrameConverter._normalize_custom_output
  flows:
    known/project-custom-node-below-gate.yaml: [project]
  rules:
  - nodes: [gate, run_flow]
    symptoms: [code-error/NativeNodeError Running the*]
    when: ['from:custom_node']
  - nodes: ['*']
    symptoms: [code-error/NativeNodeError Running the*]
    when: ['below:custom_node', 'below:gate|below:run_flow']

- id: project-custom-node-eager-result
  title: The project copies a custom node's eager result into a manual input, which cannot hold every type
  exporters: [project]
  releases: '>=0.13.0'
  wrong_side: export
  silent: false
  source: FlowFrame.__new__
  flows:
    known/project-custom-node-eager-result.yaml: [project]
  rules:
  - nodes: [custom_node]
    symptoms: [code-error/Exception Value is not serializable]
    when: [custom=*, 'input:type=Binary|input:type=Decimal|input:type=Duration|input:type=Time']
    steer: false

- id: query-parameter-left-as-text
  title: A parameter in a database query stays in the script as the text ${name}
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: _handle_database_reader
  flows:
    known/query-parameter-left-as-text.yaml: [polars, flowframe, project]
  rules:
  - nodes: [database_reader]
    symptoms: [code-error/*, mismatch/*]
    when: ['query:parameter=*']

- id: random-split-single-output
  title: A random split with one output is exported as a tuple that nothing unpacks
  exporters: [flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: false
  source: FlowGraphToFlowFrameConverter._handle_random_split
  flows:
    known/random-split-single-output.yaml: [flowframe, project]
  rules:
  - nodes: ['*']
    symptoms: [code-error/AttributeError*]
    when: [splits#1]

- id: read-name-parameter
  title: A parameter in a file's name is joined to the path before it is resolved
  exporters: [polars, flowframe, project]
  releases: '>=0.20.0'
  wrong_side: export
  silent: false
  source: ReceivedTable.set_absolute_filepath
  flows:
    known/read-name-parameter.yaml: [polars, flowframe, project]
  rules:
  - nodes: [read]
    symptoms: [code-error/OSError*, code-error/FileNotFound*, code-error/NotADirectory*]
    when: ['name:parameter=*|path:parameter=*', name]

- id: read-path-taken-for-glob
  title: A file name with brackets is taken for a pattern
  exporters: [flowframe, project]
  releases: '>=0.17.0'
  wrong_side: engine
  silent: false
  source: create_from_path
  flows:
    known/read-path-taken-for-glob.yaml: [flowframe, project]
  rules:
  - nodes: [read]
    symptoms: [code-error/*, mismatch/*, engine-error/*]
    when: [path~bracket]

- id: record-id-cast-to-predicted-type
  title: The engine takes a record id for UInt64 though it is UInt32, and later nodes cast it on one side only
  exporters: [polars, flowframe, project, api]
  releases: '>=0.22.0'
  wrong_side: engine
  silent: true
  source: FlowDataEngine.add_record_id
  flows:
    known/record-id-cast-to-predicted-type.yaml: [polars]
    known/record-id-cast-to-predicted-type-2.yaml: [flowframe, project]
    known/record-id-cast-to-predicted-type-9271.yaml: [polars, api]
  rules:
  - nodes: [select, join, explode_hierarchy, cross_join, fuzzy_match]
    symptoms: [mismatch/types, code-error/SchemaError*, engine-error/datatypes*]
    when: ['below:record_id', 'input:type=UInt32', 'input:mispredicted']
  - nodes: [flow]
    symptoms: [mismatch/types]
    when: ['call:with_row_index', 'call:rename|call:select|call:drop|call:join']

- id: reference-not-checked
  title: A node reference becomes a variable unchecked, even if it is a keyword, a module or another node's variable
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: NodeBase.validate_node_reference
  flows:
    known/reference-not-checked.yaml: [polars, flowframe, project]
    known/reference-not-checked-d63d.yaml: [flowframe, project]
  rules:
  - nodes: ['*']
    symptoms: [code-error/SyntaxError]
    when: [flow.reference~keyword]
  - nodes: ['*']
    symptoms: [code-error/UnboundLocalError*, code-error/AttributeError*, code-error/TypeError*]
    when: [flow.reference=pl|flow.reference=ff|flow.reference=datetime|flow.reference=str|flow.reference=len]
  - nodes: ['*']
    symptoms: [code-error/*, mismatch/*]
    when: [flow.reference=df_1|flow.reference=flow|flow.reference=df_right&flow.has=join|flow.reference=df_right]
  - nodes: [union]
    symptoms: [mismatch/rows]
    when: [flow.reference=ff|flow.reference=pl]

- id: schema-aggregate-types
  title: The types of a group by's aggregates are predicted from a table that Polars does not follow
  exporters: [schema]
  releases: '>=0.12.2'
  wrong_side: engine
  silent: false
  source: get_func_type_mapping
  flows:
    known/schema-aggregate-types.yaml: [schema]
  rules:
  - nodes: [group_by]
    symptoms: [mismatch/types]
    when: ['agg=count|agg=n_unique|agg=sum&!old_name:Int64&!old_name:Float64|agg=mean&!old_name:Int64&!old_name:Float64|agg=median&!old_name:Int64&!old_name:Float64|agg=std&!old_name:Int64&!old_name:Float64|agg=var&!old_name:Int64&!old_name:Float64']

- id: schema-directory-first-file
  title: A folder's schema is predicted from its first file alone
  exporters: [schema]
  releases: '>=0.17.0'
  wrong_side: engine
  silent: false
  source: get_directory_schema_callback
  flows:
    known/schema-directory-first-file.yaml: [schema]
  rules:
  - nodes: [read]
    symptoms: [mismatch/types]
    when: [scan_mode=directory, file_type=csv]

- id: schema-excel-headerless
  title: The columns of an Excel sheet without a header are predicted from 0 and read from 1
  exporters: [schema]
  releases: '>=0.12.2'
  wrong_side: engine
  silent: false
  source: get_open_xlsx_datatypes
  flows:
    known/schema-excel-headerless.yaml: [schema]
  rules:
  - nodes: [read]
    symptoms: [mismatch/columns]
    when: [file_type=excel, has_headers=false]

- id: schema-excel-types
  title: An Excel sheet's types are predicted with another reader than the one that reads it
  exporters: [schema]
  releases: '>=0.12.2'
  wrong_side: engine
  silent: false
  source: get_xlsx_schema
  flows:
    known/schema-excel-types.yaml: [schema]
  rules:
  - nodes: [read]
    symptoms: [mismatch/types, mismatch/columns]
    when: [file_type=excel, '!has_headers=false']
  - nodes: [read]
    symptoms: [mismatch/types]
    when: [file_type=excel]

- id: schema-field-config
  title: A node's configured fields are predicted even where select_only drops the missing ones
  exporters: [schema]
  releases: '>=0.18.0'
  wrong_side: engine
  silent: false
  source: create_schema_from_output_field_config
  flows:
    known/schema-field-config.yaml: [schema]
  rules:
  - nodes: ['*']
    symptoms: [mismatch/columns, mismatch/types]
    when: [output_field_config]

- id: schema-formula-huge-literal
  title: A formula with a literal at the limit of Int64 is predicted with another type than it gets
  exporters: [schema]
  releases: '>=0.18.0'
  wrong_side: engine
  silent: false
  source: apply_formula_entries
  flows:
    known/schema-formula-huge-literal.yaml: [schema]
  rules:
  - nodes: [formula]
    symptoms: [mismatch/types]
    when: ['literal:huge']

- id: schema-full-join-keys
  title: A full join is predicted without the internal key columns that it leaks
  exporters: [schema]
  releases: '>=0.12.2'
  wrong_side: engine
  silent: false
  source: calculate_join_schema
  flows:
    known/schema-full-join-keys.yaml: [schema]
  rules:
  - nodes: [join]
    symptoms: [mismatch/columns]
    when: [how=full]

- id: schema-fuzzy-match-name-clash
  title: A fuzzy match is predicted with one name twice where its suffix clashes with a column
  exporters: [schema]
  releases: '>=0.12.2'
  wrong_side: engine
  silent: false
  source: calculate_fuzzy_match_schema
  flows:
    known/schema-fuzzy-match-name-clash.yaml: [schema]
  rules:
  - nodes: [fuzzy_match]
    symptoms: [mismatch/columns]
    when: ['inputs:shared-names', 'input:name~suffixed']

- id: schema-later-output
  title: A viewer or an output below a node's second output is predicted with the first output's schema
  exporters: [schema]
  releases: '>=0.13.0'
  wrong_side: engine
  silent: false
  source: add_explore_data
  flows:
    known/schema-later-output.yaml: [schema]
  rules:
  - nodes: ['*']
    symptoms: [mismatch/columns, mismatch/types]
    when: ['from:later-handle']

- id: schema-null-columns
  title: Columns that cleansing drops for being null are still predicted
  exporters: [schema]
  releases: '>=0.17.0'
  wrong_side: engine
  silent: false
  source: apply_data_cleansing
  flows:
    known/schema-null-columns.yaml: [schema]
  rules:
  - nodes: [data_cleansing]
    symptoms: [mismatch/columns]
    when: [remove_null_columns=true, 'input:all-null|input:chance']

- id: schema-parameter-in-name
  title: A schema is predicted with parameter references unresolved
  exporters: [schema]
  releases: '>=0.13.0'
  wrong_side: engine
  silent: false
  source: FlowNode.get_predicted_schema
  flows:
    known/schema-parameter-in-name.yaml: [schema]
  rules:
  - nodes: ['*']
    symptoms: [mismatch/columns, mismatch/types]
    when: [parameter]
  - nodes: ['*']
    symptoms: [mismatch/columns, mismatch/types]
    when: ['below:polars_code|below:sql_query', flow.parameter]

- id: schema-pivot-types
  title: A pivot's values are predicted as Float64 or String whatever they are
  exporters: [schema]
  releases: '>=0.12.2'
  wrong_side: engine
  silent: false
  source: pre_calculate_pivot_schema
  flows:
    known/schema-pivot-types.yaml: [schema]
  rules:
  - nodes: [pivot]
    symptoms: [mismatch/types]
    when: [aggregations=*]

- id: schema-record-id
  title: A record id is predicted as UInt64 and is UInt32
  exporters: [schema]
  releases: '>=0.12.2'
  wrong_side: engine
  silent: false
  source: FlowDataEngine.add_record_id
  flows:
    known/schema-record-id.yaml: [schema]
  rules:
  - nodes: [record_id]
    symptoms: [mismatch/types]
    when: [flow.has=record_id]

- id: schema-sqlite-types
  title: The types of an SQLite table are predicted differently from how they are read
  exporters: [schema]
  releases: '>=0.12.2'
  wrong_side: engine
  silent: false
  source: SqlSource.get_schema
  flows:
    known/schema-sqlite-types.yaml: [schema]
  rules:
  - nodes: [database_reader]
    symptoms: [mismatch/types]
    when: [connection_mode=reference]

- id: schema-stale-fields
  title: A file's schema is predicted from the fields saved with the node
  exporters: [schema]
  releases: '>=0.12.2'
  wrong_side: engine
  silent: false
  source: add_read (schema_from_fields)
  flows:
    known/schema-stale-fields.yaml: [schema]
  rules:
  - nodes: [read]
    symptoms: [mismatch/columns, mismatch/types]
    when: [fields#1|fields#2]

- id: schema-subflow-sample
  title: A subflow's result is predicted from its sample data, not from its input
  exporters: [schema]
  releases: '>=0.13.0'
  wrong_side: engine
  silent: false
  source: predict_run_flow_named_schemas
  flows:
    known/schema-subflow-sample.yaml: [schema]
  rules:
  - nodes: [run_flow]
    symptoms: [mismatch/columns, mismatch/types]
    when: [input_slots#1|input_slots#2]

- id: schema-window-overwrites
  title: A window function that overwrites a column is predicted as a second column of that name
  exporters: [schema]
  releases: '>=0.12.2'
  wrong_side: engine
  silent: false
  source: add_window_functions
  flows:
    known/schema-window-overwrites.yaml: [schema]
  rules:
  - nodes: [window_functions]
    symptoms: [mismatch/columns]
    when: ['new_column_name:exists']

- id: schema-window-types
  title: The types of window functions are predicted from a table that Polars does not follow
  exporters: [schema]
  releases: '>=0.12.2'
  wrong_side: engine
  silent: false
  source: get_window_output_type
  flows:
    known/schema-window-types.yaml: [schema]
  rules:
  - nodes: [window_functions]
    symptoms: [mismatch/types]
    when: ['function=cum_count|rank_method=average|output_type=*|function=*sum&!column:Int64&!column:Float64|function=*mean&!column:Int64&!column:Float64|function=*std&!column:Int64&!column:Float64|function=median&!column:Int64&!column:Float64|function=rolling_*&!column:Int64&!column:Float64']

- id: select-cast-changes-time-unit
  title: A cast to Datetime leaves a Datetime column as it is in the engine, and resets its unit and zone in the export
  exporters: [polars]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: FlowGraphCodeConverter._handle_select
  flows:
    known/select-cast-changes-time-unit.yaml: [polars]
  rules:
  - nodes: [select]
    symptoms: [mismatch/types]
    when: ['old_name:unit&data_type=Datetime|old_name:zone&data_type=Datetime']

- id: select-cast-is-strict
  title: A cast that the engine turns into null fails in the Polars script
  exporters: [polars]
  releases: '>=0.12.2'
  wrong_side: export
  silent: false
  source: FlowGraphCodeConverter._handle_select
  flows:
    known/select-cast-is-strict.yaml: [polars]
  rules:
  - nodes: [select]
    symptoms: [code-error/InvalidOperationError conversion*]
    when: ['row:cast&old_name:String&!data_type=String&!data_type=Utf8|row:cast&old_name:nan&!data_type=String&!data_type=Utf8|row:cast&old_name:huge&!data_type=String&!data_type=Utf8|row:cast&old_name:Datetime&data_type=Int32&!data_type=String&!data_type=Utf8|row:cast&old_name:Duration&!data_type=String&!data_type=Utf8|row:cast&old_name:Time&!data_type=String&!data_type=Utf8|row:cast&old_name:Categorical&!data_type=String&!data_type=Utf8|row:cast&old_name:Binary&!data_type=String&!data_type=Utf8|row:cast&old_name:chance&!data_type=String&!data_type=Utf8|row:cast&data_type=Date&!old_name:Date&!old_name:Datetime&!data_type=String&!data_type=Utf8|row:cast&data_type=Datetime&old_name:Int128&!data_type=String&!data_type=Utf8']

- id: select-column-parameter
  title: A column that a select names through a parameter also counts as unlisted
  exporters: [polars, flowframe, project]
  releases: '>=0.22.0'
  wrong_side: export
  silent: false
  source: FlowGraphCodeConverter._handle_select
  flows:
    known/select-column-parameter.yaml: [polars, flowframe, project]
  rules:
  - nodes: [select]
    symptoms: [code-error/*, mismatch/*]
    when: ['column:parameter=*']

- id: select-nothing-keeps-all
  title: A select that keeps no column is exported as one that keeps them all
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: FlowGraphCodeConverter._handle_select
  flows:
    known/select-nothing-keeps-all.yaml: [polars, flowframe, project]
  rules:
  - nodes: [select]
    symptoms: [mismatch/columns]
    when: ['select_input:keeps-none|!select_input#*', 'keep_missing=false|!select_input:partial&select_input#*|input:no-columns']

- id: select-rename-emits-cast
  title: A renamed column is cast to its saved type, which turns most types into String
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: FlowGraphCodeConverter._handle_select
  flows:
    known/select-rename-emits-cast.yaml: [polars, flowframe, project]
    known/select-rename-emits-cast-sample.yaml: [polars, flowframe, project]
  rules:
  - nodes: [select]
    symptoms: [mismatch/types, code-error/*]
    when: ['row:renamed&data_type_change=false&!data_type=Int64&!data_type=String&!data_type=Float64&!data_type=Boolean&!data_type=Date']
  - nodes: [select]
    symptoms: [mismatch/types]
    when: ['row:renamed&data_type:detailed']
  - nodes: [select]
    symptoms: [mismatch/types, code-error/*]
    when: ['row:altered&data_type_change=false&!data_type=Int64&!data_type=String&!data_type=Float64&!data_type=Boolean&!data_type=Date']

- id: select-saved-type-not-restored
  title: The engine casts a column back to its saved type when the type changed upstream, and the export does not
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: engine
  silent: true
  source: FlowDataEngine.change_column_types
  flows:
    known/select-saved-type-not-restored.yaml: [polars, flowframe, project]
  rules:
  - nodes: [select]
    symptoms: [mismatch/types]
    when: ['row:other-type&data_type_change=false']

- id: select-stale-column
  title: A select that lists a column removed upstream is skipped over by the engine and fails in the export
  exporters: [polars]
  releases: '>=0.15.0'
  wrong_side: export
  silent: false
  source: FlowGraphCodeConverter._handle_select
  flows:
    known/select-stale-column.yaml: [polars]
  rules:
  - nodes: [select]
    symptoms: [code-error/ColumnNotFoundError]
    when: ['old_name:missing']

- id: select-trusts-predicted-columns
  title: A select that keeps unlisted columns names those of the predicted schema, not the real ones
  exporters: [polars, flowframe, project]
  releases: '>=0.13.0'
  wrong_side: export
  silent: true
  source: FlowGraphCodeConverter._input_column_names
  flows:
    known/select-trusts-predicted-columns.yaml: [flowframe, project]
    known/select-trusts-predicted-columns-2.yaml: [polars, flowframe, project]
    known/parameter-in-column-name-flowframe.yaml: [polars]
    known/select-after-null-col-drop-sample.yaml: [polars]
  rules:
  - nodes: [select]
    symptoms: [code-error/ColumnNotFoundError, code-error/DuplicateError*, code-error/ValueError Select*, mismatch/columns]
    when: ['input:mispredicted', '!keep_missing=false']

- id: select-unknown-type-becomes-text
  title: A cast to a type that the exporter does not list becomes a cast to String
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: ExpressionHelpersMixin._get_polars_dtype
  flows:
    known/select-unknown-type-becomes-text.yaml: [polars, flowframe, project]
  rules:
  - nodes: [select]
    symptoms: [mismatch/types, code-error/InvalidOperationError*]
    when: ['row:cast&data_type=Int8|row:cast&data_type=Int16|row:cast&data_type=Int128|row:cast&data_type=UInt*|row:cast&data_type=Float16|row:cast&data_type=Decimal|row:cast&data_type=Time|row:cast&data_type=Duration|row:cast&data_type=Binary|row:cast&data_type=List|row:cast&data_type=Categorical|row:cast&data_type=Null']
  - nodes: [select]
    symptoms: [mismatch/types]
    when: ['row:cast&data_type=Datetime&data_type:detailed']

- id: sort-descending-spelled-out
  title: The sort direction "Descending" is exported as ascending
  exporters: [polars, flowframe, project]
  releases: <=0.12.2
  wrong_side: export
  silent: true
  issue: https://github.com/Edwardvaneechoud/Flowfile/issues/544
  flows:
    regression/sort-descending-spelled-out.yaml: [polars, flowframe, project]
  rules:
  - nodes: [sort]
    symptoms: [mismatch/order]
    when: [how=Descending|how=descending|how=DESC]

- id: split-filter-rejoined-panics
  title: Polars panics on the engine's plan where both outputs of a split filter with "contains" meet again
  exporters: [polars]
  releases: '>=0.12.2'
  wrong_side: engine
  silent: false
  source: FlowDataEngine.filter_split
  flows:
    known/split-filter-rejoined-panics.yaml: [polars]
  rules:
  - nodes: [union, join]
    symptoms: [engine-error/internal error entered unreachable]
    when: ['inputs:two-handles', 'below:filter']
    steer: false

- id: subflow-ignores-gate
  title: A subflow whose parameter input is behind a closed gate still runs in the project
  exporters: [project]
  releases: '>=0.22.0'
  wrong_side: export
  silent: true
  source: FlowGraphToProjectConverter._handle_run_flow
  flows:
    known/subflow-ignores-gate.yaml: [project]
  rules:
  - nodes: [run_flow]
    symptoms: [mismatch/gate]
    when: ['input:skipped']

- id: subflow-iterate-needs-column
  title: A subflow set to iterate without a column binding fails in the FlowFrame script
  exporters: [flowframe]
  releases: '>=0.22.0'
  wrong_side: export
  silent: false
  source: NativeHandlersMixin._handle_run_flow
  flows:
    known/subflow-iterate-needs-column.yaml: [flowframe]
    known/subflow-summary-missing.yaml: [flowframe]
  rules:
  - nodes: [run_flow]
    symptoms: [code-error/NativeNodeError runs the flow*]
    when: [iteration_mode=iterate, '!source=column']

- id: subflow-metadata-name-clash
  title: The engine renames a run's metadata column where the name is taken, and the project overwrites the column
  exporters: [project]
  releases: '>=0.13.0'
  wrong_side: export
  silent: true
  source: FlowGraphToProjectConverter._metadata_exprs
  flows:
    known/subflow-metadata-name-clash.yaml: [project]
  rules:
  - nodes: [run_flow]
    symptoms: [mismatch/columns]
    when: [iteration_mode=iterate, '!append_run_metadata=false', 'below:run_flow|input:name~metadata']

- id: subflow-no-parameter-rows
  title: A subflow whose parameter input has no rows fails in the project
  exporters: [project]
  releases: '>=0.13.0'
  wrong_side: export
  silent: false
  source: FlowGraphToProjectConverter._handle_run_flow
  flows:
    known/subflow-no-parameter-rows.yaml: [project]
  rules:
  - nodes: [run_flow]
    symptoms: [code-error/IndexError*, code-error/ValueError No frames*]
    when: [source=column, 'input:empty|input:skipped']

- id: subflow-result-typed-by-sample
  title: FlowFrame checks the nodes below a subflow against the subflow's sample data
  exporters: [flowframe]
  releases: '>=0.22.0'
  wrong_side: export
  silent: true
  source: flowfile_frame.RunFlow
  flows:
    known/subflow-result-typed-by-sample.yaml: [flowframe]
    known/subflow-result-typed-by-sample-4c6a.yaml: [flowframe]
  rules:
  - nodes: ['*']
    symptoms: [code-error/*, mismatch/*]
    when: ['below:run_flow', 'input:mispredicted']
  - nodes: ['*']
    symptoms: [code-error/ColumnNotFoundError]
    when: ['below:run_flow', 'from:later-handle']

- id: subflow-summary-eager
  title: A subflow's run summary is an eager frame, and a join with it fails in the FlowFrame script
  exporters: [flowframe]
  releases: '>=0.22.0'
  wrong_side: export
  silent: false
  source: subflow.execute_run_flow_node
  flows:
    known/subflow-summary-eager.yaml: [flowframe]
  rules:
  - nodes: [join, cross_join, union]
    symptoms: [code-error/NativeNodeError Running the*]
    when: ['below:run_flow']

- id: subflow-summary-missing
  title: A subflow without outputs gives a run summary in the engine and None in the project
  exporters: [project]
  releases: '>=0.13.0'
  wrong_side: export
  silent: true
  source: FlowGraphToProjectConverter._handle_run_flow
  flows:
    known/subflow-summary-missing.yaml: [project]
    known/subflow-summary-eager.yaml: [project]
    known/subflow-unused-parameter-input.yaml: [project]
    known/formula-hashlib-missing-a1fc.yaml: [project]
    known/hash-below-deferred-node.yaml: [project]
  rules:
  - nodes: [run_flow]
    symptoms: [mismatch/gate, code-error/AttributeError*]
    when: [output_slots#0]

- id: subflow-unknown-binding
  title: The engine rejects a binding to a parameter that the subflow lacks, and the project ignores it
  exporters: [project]
  releases: '>=0.13.0'
  wrong_side: export
  silent: false
  source: FlowGraphToProjectConverter._handle_run_flow
  flows:
    known/subflow-unknown-binding.yaml: [project]
  rules:
  - nodes: [run_flow]
    symptoms: [engine-error/Parameter does not*]
    when: ['parameter_name:missing']

- id: subflow-unused-parameter-input
  title: A subflow whose parameter input is connected but unused fails in the FlowFrame script
  exporters: [flowframe]
  releases: '>=0.22.0'
  wrong_side: export
  silent: false
  source: NativeHandlersMixin._handle_run_flow
  flows:
    known/subflow-unused-parameter-input.yaml: [flowframe]
  rules:
  - nodes: [run_flow]
    symptoms: [code-error/NativeNodeError is only read*]
    when: [inputs#2|inputs#3|input_slots#0, '!source=column']

- id: text-to-rows-blank-delimiter
  title: A blank delimiter splits into characters in the engine and is exported as a comma
  exporters: [flowframe, project]
  releases: '>=0.22.0'
  wrong_side: export
  silent: true
  source: FlowGraphToFlowFrameConverter._handle_text_to_rows
  flows:
    known/text-to-rows-blank-delimiter.yaml: [flowframe, project]
  rules:
  - nodes: [text_to_rows]
    symptoms: [mismatch/rows, mismatch/values]
    when: [split_fixed_value~empty]

- id: text-to-rows-by-column-ignored
  title: Splitting by another column is exported as splitting by the fixed text
  exporters: [polars]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: TransformHandlersMixin._handle_text_to_rows
  flows:
    known/text-to-rows-by-column-ignored.yaml: [polars]
  rules:
  - nodes: [text_to_rows]
    symptoms: [mismatch/rows, mismatch/values]
    when: [split_by_fixed_value=false]

- id: undeclared-parameter-is-text
  title: A text such as ${p} that names no parameter makes the engine fail, and is exported as it is
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: engine
  silent: false
  source: parameter_resolver.apply_parameters_in_place
  flows:
    known/undeclared-parameter-is-text.yaml: [polars, flowframe, project]
  rules:
  - nodes: [manual_input]
    symptoms: [engine-error/Unresolved parameter references in]
    when: ['table:value~reference']

- id: union-of-closed-branch-types
  title: FlowFrame looks for a union's common types in branches that a gate has closed
  exporters: [flowframe, project]
  releases: '>=0.22.0'
  wrong_side: export
  silent: false
  source: flowfile_frame.concat
  flows:
    known/union-of-closed-branch-types.yaml: [flowframe, project]
  rules:
  - nodes: [union]
    symptoms: [code-error/SchemaError*, code-error/InvalidOperationError*]
    when: ['below:gate', 'inputs:other-types|input:mispredicted|from:union']
    steer: false

- id: union-of-eager-frame
  title: The engine leaves a file listing or the result of eager code eager, and a union, a pivot or a random split below
    it fails
  exporters: [polars, project]
  releases: '>=0.20.0'
  wrong_side: engine
  silent: false
  source: add_union
  flows:
    known/union-of-eager-frame.yaml: [polars, project]
    known/union-of-eager-frame-4e6e.yaml: [polars, project]
  rules:
  - nodes: [union]
    symptoms: [engine-error/object has no*]
    when: ['below:list_files|below:eager-code']
  - nodes: [random_split]
    symptoms: [engine-error/object has no*]
    when: ['below:list_files|below:eager-code']
  - nodes: [pivot]
    symptoms: [engine-error/Failed to fetch unique]
    when: ['below:list_files|below:eager-code']

- id: union-reads-closed-branch
  title: A union that is reset after the run, as by a parameter or another union above it, is read with its closed branches
  exporters: [polars, flowframe, project]
  releases: '>=0.21.0'
  wrong_side: engine
  silent: true
  source: parameter_resolver.node_parameters_resolved
  flows:
    known/union-reads-closed-branch.yaml: [polars, flowframe, project]
    known/union-reads-closed-branch-d751.yaml: [polars, flowframe, project]
  rules:
  - nodes: [union]
    symptoms: [mismatch/*, engine-error/*]
    when: ['input:skipped', 'below:parameter']
  - nodes: [union]
    symptoms: [mismatch/rows, mismatch/columns]
    when: ['input:skipped', 'below:union', '!mode=selective']
    steer: false

- id: union-selective-below-gate
  title: A selective union in the FlowFrame script is not told which branches a gate has closed
  exporters: [flowframe, project]
  releases: '>=0.22.0'
  wrong_side: export
  silent: true
  source: flowfile_frame.concat
  flows:
    known/union-selective-below-gate.yaml: [flowframe, project]
    known/closed-union-keeps-schema-725f.yaml: [flowframe, project]
    known/union-selective-below-gate-8a10.yaml: [flowframe, project]
  rules:
  - nodes: [union]
    symptoms: [mismatch/rows, mismatch/columns]
    when: [mode=selective, 'input:skipped']
  - nodes: [union]
    symptoms: [mismatch/columns, mismatch/types]
    when: ['below:gate', 'from:union', 'input:empty']
    steer: false

- id: union-selective-is-strict
  title: The engine relaxes types in a selective union, and the export does not
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: engine
  silent: false
  source: add_union
  flows:
    known/union-selective-is-strict.yaml: [polars, flowframe, project]
    known/union-selective-is-strict-e4ce.yaml: [polars, flowframe, project]
  rules:
  - nodes: [union]
    symptoms: [code-error/InvalidOperationError*, code-error/SchemaError*]
    when: [mode=selective, 'inputs:other-types']
  - nodes: [union]
    symptoms: [code-error/NativeNodeError Running the flow failed]
    when: [mode=selective, 'below:gate|below:run_flow', 'inputs:other-types|input:mispredicted']
    steer: false

- id: unique-empty-column-list
  title: A unique node with an empty list of columns makes the engine fail
  exporters: [polars, flowframe, project]
  releases: <=0.17.3
  wrong_side: engine
  silent: false
  flows:
    regression/unique-empty-column-list.yaml: [polars, flowframe, project]
  rules:
  - nodes: [unique]
    symptoms: [engine-error/*]
    when: [columns#0]

- id: unpivot-no-columns
  title: An unpivot with no value columns gives no rows in the engine and melts every column in the export
  exporters: [polars]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: TransformHandlersMixin._handle_unpivot
  flows:
    known/unpivot-no-columns.yaml: [polars]
  rules:
  - nodes: [unpivot]
    symptoms: [code-error/*, mismatch/*]
    when: ['!value_columns#1', '!value_columns#2', '!data_type_selector_mode=data_type']

- id: unpivot-type-selector-ignored
  title: An unpivot's choice of columns by data type is not exported
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: TransformHandlersMixin._handle_unpivot
  flows:
    known/unpivot-type-selector-ignored.yaml: [polars, flowframe, project]
  rules:
  - nodes: [unpivot]
    symptoms: [code-error/*, mismatch/*, engine-error/*]
    when: [data_type_selector_mode=data_type]

- id: variable-overwrites-parameter
  title: A generated variable such as source or df_1 overwrites the parameter of that name
  exporters: [polars, flowframe, project]
  releases: '>=0.22.0'
  wrong_side: export
  silent: false
  source: FlowGraphCodeConverter._plan_boundary_names
  flows:
    known/variable-overwrites-parameter.yaml: [flowframe, project]
    known/variable-overwrites-parameter-2.yaml: [polars]
  rules:
  - nodes: ['*']
    symptoms: [code-error/*, mismatch/*]
    when: [flow.parameter=source|flow.parameter=filtered|flow.parameter=df_1|flow.parameter=df_right|flow.parameter=flow|flow.parameter=df]

- id: window-tile-null-order
  title: A null in the order column puts its row in tile 2147483648
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: _build_window_expr_code
  flows:
    known/window-tile-null-order.yaml: [polars, flowframe, project]
    known/window-tile-null-order-sample.yaml: [polars, flowframe, project]
  rules:
  - nodes: [window_functions]
    symptoms: [mismatch/values]
    when: [function=tile, 'column:null']

- id: window-without-functions-sorts
  title: A window node without functions sorts in the export only
  exporters: [polars, flowframe, project]
  releases: '>=0.12.2'
  wrong_side: export
  silent: true
  source: _handle_window_functions
  flows:
    known/window-without-functions-sorts.yaml: [polars, flowframe, project]
  rules:
  - nodes: [window_functions]
    symptoms: [mismatch/order]
    when: ['!function=*']

- id: writer-below-gate-never-runs
  title: An output below a gate or a subflow is never written by the FlowFrame script
  exporters: [flowframe, project]
  releases: '>=0.22.0'
  wrong_side: export
  silent: true
  source: FlowGraphToFlowFrameConverter._handle_output
  flows:
    known/writer-below-gate-never-runs.yaml: [flowframe, project]
  rules:
  - nodes: [output]
    symptoms: [mismatch/*, engine-error/*]
    when: ['below:gate|below:run_flow']
