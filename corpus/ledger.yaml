format: 2
pinned_on: 0.23.3+35ba6f2d7d4ef121
entries:

- id: adjacent-parameters
  title: A parameter that another one or an underscore follows, as in ${a}${b} or an aggregate's default name, is exported
    as the exporter's placeholder
  family: parameters
  releases: '>=0.23.2'
  silent: true
  reach: 25
  source: param_codegen._SENTINEL_RE
  rules:
  - nodes: '*'
    undo: {edit: inline, adjacent: true}
    workaround: Write the value out in place of the parameter.
    in_script:
    - advice: write {name} for each __FF_PARAM_name__
      replace:
        __FF_PARAM_(<% for name in parameters|sort(reverse=true) %>${name|word}|<% endfor %>(?!))__: '{\1}'
      scope: script
    flows:
      known/adjacent-parameters.yaml: [polars, flowframe, project]
      known/adjacent-parameters-underscore.yaml: [polars, flowframe, project]
  - nodes: group_by
    undo: {edit: inline, setting: old_name}
    workaround: Write the value out in place of the parameter.
    in_script:
    - advice: write {name} for each __FF_PARAM_name__
      replace:
        __FF_PARAM_(<% for name in parameters|sort(reverse=true) %>${name|word}|<% endfor %>(?!))__: '{\1}'
      scope: script
    flows:
      known/group-by-parameter-in-default-name.yaml: [polars, flowframe, project]
  - nodes: select
    symptoms: match/column-order
    undo: {edit: inline, adjacent: true}
    flows:
      known/adjacent-parameters-column-order.yaml: [flowframe, project]
  - nodes: select
    symptoms: code-error/ColumnNotFoundError
    undo: {edit: inline, adjacent: true}
    flows:
      known/adjacent-parameters-column-order.yaml: [polars]

- id: api-agg-taken-for-plain
  title: FlowFrame's agg makes a group by node of expressions that it cannot hold, keeping only the last aggregate or
    else first
  family: settings
  releases: '>=0.23.2'
  wrong_side: engine
  silent: true
  source: GroupByFrame._process_agg_expressions
  rules:
  - nodes: program
    symptoms: [mismatch/*, engine-error/*]
    undo: {edit: text, pattern: '(\.group_by\(.*\)\.agg\()(?!\(ff\.len\(\) \+ 0)', by: '\1(ff.len() + 0).alias(''rows
        in group''), ', called: an agg of a group by, setting: program}
    steer: false
    flows:
      known/api-agg-taken-for-plain.yaml: [api]

- id: api-comparison-takes-right-name
  title: A FlowFrame comparison of an expression with a plain column is named after that column; Polars names it after
    the left side
  family: name-clashes
  releases: '>=0.23.2'
  wrong_side: engine
  silent: true
  source: Expr._create_binary_op_expr
  rules:
  - nodes: program
    symptoms: mismatch/*
    undo: {edit: text, pattern: '\.(select|with_columns)\((?!x=)(?!.*\.alias\([^()]*\)\)$)(.* [=!<>]=? ff\.col.*)\)$',
      by: .\1((\2).alias('x')), called: a comparison without an alias, setting: program}
    steer: false
    flows:
      known/api-comparison-takes-right-name.yaml: [api]

- id: api-empty-column
  title: from_dict makes each column a list if the table has fewer than two rows
  family: edge-values
  releases: '>=0.12.2'
  wrong_side: engine
  silent: true
  source: FlowDataEngine._handle_dict_input
  rules:
  - nodes: program
    undo: {edit: rows, at_least: 2}
    flows:
      known/api-empty-column.yaml: [api]
      known/api-empty-column-ea90.yaml: [api]

- id: api-floor-division
  title: FlowFrame gives Float64 for the floor division of integers
  family: types
  releases: '>=0.12.2'
  wrong_side: engine
  silent: true
  source: Expr.__floordiv__
  rules:
  - nodes: program
    undo: {edit: call, name: //}
    flows:
      known/api-floor-division.yaml: [api]
  - nodes: program
    undo: {edit: text, pattern: '(?<=\d) // ', by: ' - ', called: a number before //, setting: program}
    flows:
      known/api-floor-division-reflected.yaml: [api]

- id: api-frame-argument-as-text
  title: A FlowFrame method that is handed on to Polars, such as join_asof, fails on a second frame, whose plan it pastes
    into code
  family: composition
  releases: '>=0.23.2'
  wrong_side: engine
  source: lazy_methods.create_lazyframe_method_wrapper
  rules:
  - nodes: program
    symptoms: engine-error/*
    undo: {edit: call, name: [join_asof, join_where, merge_sorted, update, with_context]}
    flows:
      known/api-frame-argument-as-text.yaml: [api]

- id: api-group-head-default
  title: Without a number, FlowFrame's head fails on a frame and keeps 10 rows of a group, where Polars keeps 5
  family: formulas
  releases: '>=0.23.3'
  wrong_side: engine
  silent: true
  source: GroupByFrame.head
  rules:
  - nodes: program
    symptoms: [mismatch/rows, engine-error/TypeError FlowFrame head missing required]
    undo: {edit: text, pattern: \.(head|tail)\(\), by: .\1(5), called: a head or a tail without a number, setting: program}
    steer: false
    flows:
      known/api-group-head-default.yaml: [api]
      known/api-head.yaml: [api]

- id: api-group-mean-drops-columns
  title: A FlowFrame group's sum, mean and median drop every column that is not numeric, dates and Booleans too
  family: types
  releases: '>=0.23.2'
  wrong_side: engine
  silent: true
  source: GroupByFrame._generate_direct_polars_code
  rules:
  - nodes: program
    undo: {edit: text, pattern: '(\.group_by\(.*\))\.(?:sum|mean|median)\(\)$', by: \1.first(), called: 'a group''s sum,
        mean or median', setting: program}
    flows:
      known/api-group-mean-drops-columns.yaml: [api]

- id: api-lambda-definition-lost
  title: FlowFrame loses a lambda's definition where its expression stands in an agg, a key or an over
  family: composition
  releases: '>=0.23.2'
  wrong_side: engine
  source: GroupByFrame._generate_polars_agg_code
  rules:
  - nodes: program
    symptoms: engine-error/NameError*
    undo: {edit: call, name: [map_batches, map_elements, rolling_map, pipe]}
    steer: false
    flows:
      known/api-lambda-definition-lost.yaml: [api]

- id: api-literal-decimal
  title: ff.lit writes a decimal as Decimal(...), which the code of its node takes for the type of that name
  family: edge-values
  releases: '>=0.23.3'
  wrong_side: engine
  source: expr.lit
  rules:
  - nodes: program
    symptoms: engine-error/TypeError*
    undo: {edit: text, pattern: 'decimal\.Decimal\(''[^'']*''\)', by: '1.5', called: a decimal, setting: program}
    flows:
      known/api-literal-decimal.yaml: [api]

- id: api-literal-not-finite
  title: ff.lit writes NaN and infinity as bare names, which the code of its node cannot read
  family: edge-values
  releases: '>=0.23.3'
  wrong_side: engine
  source: expr.lit
  rules:
  - nodes: program
    symptoms: engine-error/NameError*
    undo: {edit: text, pattern: 'float\(''(?:nan|-?inf)''\)', by: '1.5', called: NaN or infinity, setting: program}
    flows:
      known/api-literal-not-finite.yaml: [api]

- id: api-map-fields-ignored
  title: name.map_fields ignores its function, and turns the names into upper case
  family: settings
  releases: '>=0.23.2'
  wrong_side: engine
  silent: true
  source: ExprNameNameSpace._create_next_expr
  rules:
  - nodes: program
    undo: {edit: text, pattern: '\.name\.map_fields\(lambda [^)]*\)', by: '', called: name.map_fields, setting: program}
    flows:
      known/api-map-fields-ignored.yaml: [api]

- id: api-name-map-source
  title: name.map pastes the whole line that holds its lambda into the code of its node
  family: unescaped-text
  releases: '>=0.23.2'
  wrong_side: engine
  source: ExprNameNameSpace._create_next_expr
  rules:
  - nodes: program
    undo: {edit: text, pattern: '\.name\.map\(lambda [^)]*\)', by: '', called: name.map, setting: program}
    flows:
      known/api-name-map-source.yaml: [api]

- id: api-negative-base-brackets
  title: FlowFrame writes a negative base of a power without brackets, so the sign is applied last
  family: formulas
  releases: '>=0.23.3'
  wrong_side: engine
  silent: true
  source: Expr.__rpow__
  rules:
  - nodes: program
    undo: {edit: text, pattern: '\(-([\d.e+-]+)\) \*\*', by: \1 **, called: a negative number before **, setting: program}
    flows:
      known/api-negative-base-brackets.yaml: [api]

- id: api-outer-join-merges-keys
  title: A FlowFrame join with how='outer' merges the two keys, where Polars keeps both
  family: settings
  releases: '>=0.23.3'
  wrong_side: engine
  silent: true
  source: FlowFrame.join
  rules:
  - nodes: program
    symptoms: mismatch/columns
    undo: {edit: text, pattern: how='outer', by: how='inner', called: how='outer', setting: program}
    flows:
      known/api-outer-join-merges-keys.yaml: [api]

- id: api-over-list-before-more-keys
  title: over() reads a list that more keys follow as columns, where Polars reads it as one constant
  family: settings
  releases: '>=0.23.3'
  wrong_side: engine
  silent: true
  source: Expr.over
  rules:
  - nodes: program
    symptoms: mismatch/values
    undo: {edit: text, pattern: '\.over\(\[([^\]]*)\], (?=[''"])', by: '.over(\1, ', called: a list before more keys,
      setting: program}
    flows:
      known/api-over-list-before-more-keys.yaml: [api]

- id: api-prefix-operator-brackets
  title: FlowFrame writes ~x and -x without brackets, so a method that follows is applied to x
  family: formulas
  releases: '>=0.23.2'
  wrong_side: engine
  silent: true
  source: Expr.__invert__
  rules:
  - nodes: program
    undo: {edit: text, pattern: '(?:~|(?<=\()-(?=ff\.|\())(?=.*\)(?:\.(?!alias)\w| \*\*))', by: '', called: a method after
        ~x or -x, setting: program}
    steer: false
    flows:
      known/api-prefix-operator-brackets.yaml: [api]
  - nodes: program
    symptoms: engine-error/ShapeError unable to add a
    undo: {edit: call, name: arg_true}
    steer: false
    flows:
      known/api-prefix-operator-brackets-cf36.yaml: [api]

- id: api-right-join-keys
  title: A right join in FlowFrame keeps the left key and drops the right one; Polars does the opposite
  family: settings
  releases: '>=0.12.2'
  wrong_side: engine
  silent: true
  source: FlowFrame.join
  rules:
  - nodes: program
    undo: {edit: text, pattern: how='right', by: how='inner', called: how='right', setting: program}
    flows:
      known/api-right-join-keys.yaml: [api]

- id: api-rolling-groups
  title: FlowFrame.rolling and group_by_dynamic always fail, as their groups are taken for a frame
  family: composition
  releases: '>=0.23.2'
  wrong_side: engine
  source: lazy_methods.create_lazyframe_method_wrapper
  rules:
  - nodes: program
    symptoms: engine-error/*
    undo: {edit: text, pattern: '(df\d+)\.(?:group_by_dynamic|rolling)\(.*', by: \1, called: rolling or group_by_dynamic,
      setting: program}
    flows:
      known/api-rolling-groups.yaml: [api]

- id: api-select-column-twice
  title: A FlowFrame select that takes a column both plainly and under an alias fails
  family: name-clashes
  releases: '>=0.23.2'
  wrong_side: engine
  source: FlowFrame.select
  rules:
  - nodes: program
    symptoms: engine-error/DuplicateError projections contained duplicate output
    undo: {edit: call, name: select}
    steer: false
    flows:
      known/api-select-column-twice.yaml: [api]

- id: api-selector-aggregate-brackets
  title: An aggregate of combined selectors is written without brackets, so only the last selector is aggregated
  family: formulas
  releases: '>=0.23.3'
  wrong_side: engine
  silent: true
  source: Expr.__init__
  rules:
  - nodes: program
    undo: {edit: text, pattern: '(?<=[( ])\([(~]*ff\.(?!col|lit|len)\w+\([^()]*\)\)* [|&^-] .*\)(?=\.(?:sum|mean|median|min|max|std|var|first|last|count|n_unique)\()',
      by: ff.numeric(), called: an aggregate of combined selectors, setting: program}
    flows:
      known/api-selector-aggregate-brackets.yaml: [api]

- id: api-selector-as-key
  title: FlowFrame takes a selector for the name of a column in group_by, and for a constant in sort
  family: formulas
  releases: '>=0.23.3'
  wrong_side: engine
  source: FlowFrame.group_by
  rules:
  - nodes: program
    symptoms: [engine-error/ColumnNotFoundError, engine-error/TypeError cannot create expression literal]
    undo: {edit: text, pattern: '\.(?!select|with_columns|agg)\w+\((?:\w+=)?(?=[(~]*ff\.(?:numeric|float_|integer|string|temporal|datetime|date|time|duration|boolean|categorical|object_|list_|struct|all_|by_dtype|contains|starts_with|ends_with|matches)\().*',
      by: '', called: a selector as a key, setting: program}
    steer: false
    flows:
      known/api-selector-as-key.yaml: [api]
      known/api-selector-as-key-38c9.yaml: [api]

- id: api-selector-in-comparison
  title: An expression that has a selector as an argument cannot be compared, called or used as a condition
  family: formulas
  releases: '>=0.23.3'
  wrong_side: engine
  source: Expr._create_binary_op_expr
  rules:
  - nodes: program
    symptoms: [engine-error/ValueError Cannot perform binary operation, engine-error/ValueError Cannot call on Expr, engine-error/TypeError
        an argument has no]
    undo: {edit: text, pattern: 'ff\.(?:numeric|float_|integer|string|temporal|datetime|date|time|duration|boolean|categorical|object_|list_|struct|all_|by_dtype|contains|starts_with|ends_with|matches)\([^()]*\)(?:
        [|&^-] ~?ff\.(?!col|lit)\w+\([^()]*\))*', by: ff.col('^$'), called: a selector, setting: program}
    steer: false
    flows:
      known/api-selector-in-comparison.yaml: [api]
      known/api-selector-before-a-call.yaml: [api]
      known/api-selector-in-condition.yaml: [api]
      known/api-selector-taken-for-constant-b08c.yaml: [api]
      known/api-selector-before-a-keyword.yaml: [api]

- id: api-selector-taken-for-constant
  title: FlowFrame.with_columns takes a selector for a constant, and fails
  family: formulas
  releases: '>=0.22.0'
  wrong_side: engine
  source: FlowFrame.with_columns
  rules:
  - nodes: program
    symptoms: engine-error/TypeError cannot create expression literal
    undo: {edit: text, pattern: 'with_columns(?=\([(~]*ff\.(?!col|lit|len|when)\w+\()', by: select, called: a selector
        in with_columns, setting: program}
    steer: false
    flows:
      known/api-selector-taken-for-constant.yaml: [api]

- id: api-serialize-fails
  title: FlowFrame.serialize always fails
  releases: '>=0.23.3'
  wrong_side: engine
  source: lazy_methods.create_lazyframe_method_wrapper
  rules:
  - nodes: program
    symptoms: engine-error/ValueError*
    undo: {edit: call, name: serialize}
    flows:
      known/api-serialize-fails.yaml: [api]

- id: api-text-operand-is-no-column
  title: In FlowFrame's arithmetic a text is a constant, where Polars takes it for a column's name
  family: formulas
  releases: '>=0.23.3'
  wrong_side: engine
  source: Expr._create_binary_op_expr
  rules:
  - nodes: program
    symptoms: engine-error/*
    undo: {edit: text, pattern: '(?<=[-*/%] )(''[^''\\]*'')(?=\)|$)|(''[^''\\]*'')(?= [-*/%])', by: ff.col(\1\2), called: a
        text as an operand, setting: program}
    flows:
      known/api-text-operand-is-no-column.yaml: [api]

- id: api-timedelta-cells
  title: from_dict fails on a column of timedeltas
  family: types
  releases: '>=0.23.2'
  wrong_side: engine
  source: FlowDataEngine.to_raw_data
  rules:
  - nodes: program
    symptoms: engine-error/*
    undo: {edit: text, pattern: 'datetime\.timedelta\([^)]*\)', by: '1', called: a timedelta, setting: program}
    flows:
      known/api-timedelta-cells.yaml: [api]

- id: api-unpivot-without-columns
  title: FlowFrame.unpivot without `on` gives no values, where Polars takes every column that is not an index
  family: settings
  releases: '>=0.23.2'
  wrong_side: engine
  silent: true
  source: FlowFrame.unpivot
  rules:
  - nodes: program
    undo: {edit: text, pattern: '\.unpivot\((?![\''"\[]|ff\.|on=).*', by: .head(2), called: an unpivot without on, setting: program}
    flows:
      known/api-unpivot-without-columns.yaml: [api]

- id: apply-model-namespace-ignored
  title: A model's namespace is not exported, so a name that two namespaces hold is ambiguous
  family: settings
  releases: '>=0.23.2'
  reach: 0
  source: FlowGraphToFlowFrameConverter._handle_apply_model
  rules:
  - nodes: apply_model
    symptoms: code-error/AmbiguousArtifactError Multiple artifacts named exist
    when: {namespace_full_name: set}
    undo: {edit: export, replace: {\.apply_model\(model_name=: '.apply_model(schema=ff.CatalogReference($namespace_full_name.split(".")[0]).get_schema($namespace_full_name.split(".")[1]),
          model_name='}}
    in_script:
    - advice: pass the namespace to apply_model, as in schema=ff.CatalogReference("General").get_schema("default")
    flows:
      known/apply-model-namespace-ignored.yaml: [flowframe, project, notebook]

- id: apply-model-trainer-elsewhere
  title: A model that is trained in another branch, from another source, is not found by the FlowFrame script
  family: composition
  releases: '>=0.23.2'
  reach: 0
  source: FlowGraphToFlowFrameConverter._handle_apply_model
  rules:
  - nodes: apply_model
    symptoms: code-error/ValueError Apply Model upstream node
    undo: {edit: wait}
    steer: false
    workaround: Put a Wait For node above it, which waits for the node that it names.
    flows:
      known/apply-model-trainer-elsewhere.yaml: [flowframe, project, notebook]
      known/schema-apply-model-overwrites-default.yaml: [flowframe, project, notebook]

- id: apply-model-trainer-fused
  title: A model that is applied further below its trainer names a variable that chain fusion has removed
  family: composition
  releases: '>=0.23.2'
  source: FlowGraphToFlowFrameConverter._handle_apply_model
  rules:
  - nodes: apply_model
    symptoms: code-error/NameError name is not defined
    undo: {edit: wait}
    steer: false
    workaround: Put a Wait For node above it, which waits for the node that it names.
    flows:
      known/apply-model-trainer-fused.yaml: [flowframe, project, notebook]
  - nodes: evaluate_model
    symptoms: code-error/NameError name is not defined
    when: {upstream_train_node_id: set}
    undo: {edit: wait}
    steer: false
    workaround: Put a Wait For node above it, which waits for the node that it names.
    flows:
      known/apply-model-trainer-fused-3e31.yaml: [flowframe, project, notebook]

- id: broken-code-behind-closed-gate
  title: A syntax error in Polars code or an unknown filter operator breaks the whole export, also behind a closed gate
    where the engine skips it
  family: gates-and-subflows
  releases: '>=0.21.0'
  reach: 0
  source: FlowGraphCodeConverter._handle_polars_code
  source_on:
    flowframe: FlowGraphToFlowFrameConverter._handle_polars_code
  rules:
  - nodes: polars_code
    symptoms: code-error/SyntaxError
    undo: {edit: freeze, input: skipped}
    flows:
      known/broken-code-behind-closed-gate.yaml: [polars, flowframe, project]
  - nodes: filter
    symptoms: export-error/ValueError Unknown filter operator symbol
    undo: {edit: freeze, input: skipped}
    flows:
      known/unknown-operator-behind-closed-gate.yaml: [polars, flowframe, project]

- id: catalog-history-name-non-ascii
  title: The engine cannot read back a table with history (scd2) whose name holds a character outside ASCII
  family: unescaped-text
  releases: '>=0.23.3'
  wrong_side: engine
  source: catalog_write._scd2_writer_output
  rules:
  - nodes: catalog_writer
    when: {write_mode: scd2}
    undo: {edit: text, holding: non-ascii, setting: table_name}
    flows:
      known/catalog-history-name-non-ascii.yaml: [flowframe, project, notebook]

- id: catalog-writer-description
  title: FlowFrame takes a catalog writer's description for that of the node, so the table gets none
  family: settings
  releases: '>=0.23.2'
  silent: true
  reach: 5
  source: catalog.add_write_to_catalog (CatalogWriteSettings)
  rules:
  - nodes: catalog_writer
    symptoms: mismatch/values
    undo: {edit: set, setting: description}
    flows:
      known/catalog-writer-description.yaml: [flowframe, project, notebook]

- id: cleansing-column-parameter
  title: A parameter among the columns to cleanse matches no column at export time
  family: parameters
  releases: '>=0.17.0'
  silent: true
  reach: 3
  source: FlowGraphCodeConverter._cleansing_target_columns
  rules:
  - nodes: data_cleansing
    undo: {edit: inline, setting: selected_columns}
    workaround: Write the value out in place of the parameter.
    flows:
      known/cleansing-column-parameter.yaml: [polars]

- id: cleansing-trusts-predicted-types
  title: Cleansing in the Polars script picks its columns by their predicted types
  family: predicted-schema
  releases: '>=0.17.0'
  silent: true
  reach: 0
  source: FlowGraphCodeConverter._cleansing_target_columns
  rules:
  - nodes: data_cleansing
    undo: {edit: freeze, input: mispredicted}
    workaround: 'Split the flow above the node: write its input to a Parquet file, and read that.'
    flows:
      known/cleansing-trusts-predicted-types.yaml: [polars]
  - nodes: data_cleansing
    symptoms: mismatch/values
    undo: {edit: set, setting: output_field_config.enabled}
    flows:
      known/cleansing-trusts-predicted-types-aa34.yaml: [polars]

- id: closed-union-keeps-schema
  title: A union whose branches are all closed is exported as an empty frame with its predicted schema, on which later
    nodes still run
  family: gates-and-subflows
  releases: '>=0.21.0'
  silent: true
  reach: 0
  source: TransformHandlersMixin._handle_union
  rules:
  - nodes: union
    symptoms: [mismatch/types, mismatch/columns]
    undo: {edit: freeze, above: union, input: skipped}
    flows:
      known/closed-union-keeps-schema.yaml: [polars]
      known/closed-union-keeps-schema-48f2.yaml: [polars]
  - nodes: '*'
    symptoms: [code-error/DuplicateError*, code-error/InvalidOperationError*]
    undo: {edit: freeze, above: union, input: skipped}
    flows:
      known/closed-union-keeps-schema-725f.yaml: [polars]
      known/closed-union-keeps-schema-6f8e.yaml: [polars, flowframe, project]
  - nodes: join
    symptoms: mismatch/gate
    when: {how: [right, full, outer]}
    undo: {edit: freeze, input: skipped}
    flows:
      known/closed-union-keeps-schema-6f0a.yaml: [polars]

- id: code-reads-reordered-columns
  title: Polars code that takes a column by its place gets another one below a join or a select, whose export reorders
    them
  family: column-order
  releases: '>=0.23.2'
  silent: true
  reach: 0
  source: JoinHandlersMixin._handle_standard_join
  rules:
  - nodes: polars_code
    symptoms: mismatch/values
    undo: {edit: freeze, above: join}
    workaround: 'Split the flow below the join node: write its result to a Parquet file, and read that.'
    flows:
      known/code-reads-reordered-columns.yaml: [polars, flowframe, project, notebook]
  - nodes: polars_code
    symptoms: mismatch/values
    undo: {edit: freeze, above: select}
    workaround: 'Split the flow below the select node: write its result to a Parquet file, and read that.'
    flows:
      known/code-reads-reordered-select.yaml: [polars, flowframe, project, notebook]

- id: codeless-final-node-fused
  title: A final node that emits no code returns a variable that chain fusion has removed
  family: composition
  releases: '>=0.13.0'
  reach: 0
  source: FlowGraphCodeConverter._render_body
  rules:
  - nodes: [select, gate, flow_output, explore_data, formula, filter, wait_for, api_response]
    symptoms: code-error/NameError*
    undo: {edit: freeze}
    workaround: 'Split the flow above the node: write its input to a Parquet file, and read that.'
    flows:
      known/codeless-final-node-fused.yaml: [polars, flowframe, project]

- id: concat-delimiter
  title: The aggregation "concat" is exported with another delimiter
  family: settings
  releases: <=0.17.3
  pinned_on: 0.17.3
  silent: true
  reach: 0
  source: ExpressionHelpersMixin._get_agg_function
  rules:
  - nodes: group_by
    symptoms: mismatch/values
    undo: {edit: set, setting: agg, from: concat, to: count}
    flows:
      regression/group-by-concat.yaml: [polars, flowframe, project]

- id: count-through-cross-join
  title: Polars' optimiser loses a record count that feeds a plain cross join, and only the export joins that way
  family: composition
  releases: '>=0.12.2'
  polars: <2
  silent: true
  reach: 0
  source: TransformHandlersMixin._handle_cross_join
  rules:
  - nodes: [record_count, cross_join, explode_hierarchy]
    symptoms: [mismatch/rows, mismatch/values]
    undo: {edit: freeze, above: record_count}
    workaround: 'Split the flow below the record_count node: write its result to a Parquet file, and read that.'
    flows:
      known/count-through-cross-join.yaml: [polars]
      known/count-through-cross-join-hierarchy.yaml: [polars]

- id: cross-join-column-listed-twice
  title: A column that a cross join lists twice makes the engine fail
  family: stale-settings
  releases: '>=0.23.2'
  wrong_side: engine
  needs: hand-edited-file
  reach: 0
  source: FlowDataEngine.do_cross_join
  rules:
  - nodes: cross_join
    symptoms: engine-error/projections contained duplicate output
    undo: {edit: list-columns, which: reordered}
    steer: false
    flows:
      known/cross-join-column-listed-twice.yaml: [polars, flowframe, project, notebook]

- id: cross-join-column-order
  title: A cross join with a partial select list is exported with its columns in another order
  family: column-order
  releases: '>=0.23.2'
  reach: 0
  source: TransformHandlersMixin._handle_cross_join
  rules:
  - nodes: cross_join
    symptoms: match/column-order
    undo: {edit: list-columns, which: reordered}
    flows:
      known/cross-join-column-order.yaml: [polars, flowframe, project, notebook]

- id: cross-join-of-numbered-scan
  title: A join or a union of a Parquet or IPC file with its own numbered rows fails in the Polars script, which looks
    for the number in the file
  family: composition
  releases: '>=0.23.3'
  source: TransformHandlersMixin._handle_cross_join
  rules:
  - nodes: [cross_join, join, union]
    symptoms: code-error/ColumnNotFoundError
    undo: {edit: freeze, above: record_id}
    workaround: 'Split the flow above the node: write its input to a Parquet file, and read that.'
    flows:
      known/cross-join-of-numbered-scan.yaml: [polars]
      known/union-of-numbered-scan.yaml: [polars]
      known/join-of-numbered-scan.yaml: [polars]

- id: cross-join-select-ignored
  title: The renames and drops of a cross join are not exported
  family: settings
  releases: '>=0.12.2'
  silent: true
  reach: 28
  source: TransformHandlersMixin._handle_cross_join
  rules:
  - nodes: cross_join
    undo: {edit: set, setting: [new_name, keep]}
    in_script:
    - advice: drop and rename the columns of each input before the join, as the node lists them
      replace:
        (\w+)\.join\((\w+), how='cross'\): '\1<% set dropped = left_select.select|rejectattr("keep")|map(attribute="old_name")|list
          %><% if dropped %>.drop(${dropped}, strict=False)<% endif %><% set renamed = {} %><% for row in left_select.select
          if row.keep and row.new_name and row.new_name != row.old_name %><% set _ = renamed.update({row.old_name: row.new_name})
          %><% endfor %><% if renamed %>.rename(${renamed})<% endif %>.join(\2<% set dropped = right_select.select|rejectattr("keep")|map(attribute="old_name")|list
          %><% if dropped %>.drop(${dropped}, strict=False)<% endif %><% set renamed = {} %><% for row in right_select.select
          if row.keep and row.new_name and row.new_name != row.old_name %><% set _ = renamed.update({row.old_name: row.new_name})
          %><% endfor %><% if renamed %>.rename(${renamed})<% endif %>, how=''cross'')'
    flows:
      known/cross-join-select-ignored.yaml: [polars, flowframe, project, notebook]
      known/cross-join-select-ignored-sample.yaml: [polars, flowframe, project, notebook]
      known/cross-join-suffix-clash.yaml: [polars]
  - nodes: cross_join
    symptoms: code-error/ValueError Cross join is not*
    undo: {edit: export, replace: {'(\w+)\.join\((\w+), how=''cross''\)': '\1.select([name for name in \1.columns if name
          not in [r[''old_name''] for r in $left_select[''select''] if not r[''keep'']]]).rename({r[''old_name'']: r[''new_name'']
          for r in $left_select[''select''] if r[''keep''] and r[''new_name'']}).join(\2.select([name for name in \2.columns
          if name not in [r[''old_name''] for r in $right_select[''select''] if not r[''keep'']]]).rename({r[''old_name'']:
          r[''new_name''] for r in $right_select[''select''] if r[''keep''] and r[''new_name'']}), how=''cross'')'}}
    in_script:
    - advice: drop and rename the columns of each input before the join, as the node lists them
      replace:
        (\w+)\.join\((\w+), how='cross'\): '\1<% set dropped = left_select.select|rejectattr("keep")|map(attribute="old_name")|list
          %><% if dropped %>.drop(${dropped}, strict=False)<% endif %><% set renamed = {} %><% for row in left_select.select
          if row.keep and row.new_name and row.new_name != row.old_name %><% set _ = renamed.update({row.old_name: row.new_name})
          %><% endfor %><% if renamed %>.rename(${renamed})<% endif %>.join(\2<% set dropped = right_select.select|rejectattr("keep")|map(attribute="old_name")|list
          %><% if dropped %>.drop(${dropped}, strict=False)<% endif %><% set renamed = {} %><% for row in right_select.select
          if row.keep and row.new_name and row.new_name != row.old_name %><% set _ = renamed.update({row.old_name: row.new_name})
          %><% endfor %><% if renamed %>.rename(${renamed})<% endif %>, how=''cross'')'
    flows:
      known/cross-join-suffix-clash.yaml: [flowframe, project, notebook]

- id: cross-join-stale-column
  title: A cross join that lists a column which is gone gives its namesake a suffix in the engine only
  family: stale-settings
  releases: '>=0.23.2'
  silent: true
  reach: 5
  source: TransformHandlersMixin._handle_cross_join
  rules:
  - nodes: cross_join
    undo: {edit: list-columns, which: stale}
    steer: false
    in_script:
    - advice: give the right column its _right, as the engine does
      replace:
        \.join\(\w+, how='cross'\): '\g<0>.rename({<% for row in resolved.left_select.select if row.old_name in right_types
          and row.old_name not in types %>${row.old_name}: ${row.old_name ~ "_right"}, <% endfor %>})'
    flows:
      known/cross-join-stale-column.yaml: [polars, flowframe, project, notebook]

- id: cross-join-suffix-taken
  title: Where the name with _right is taken too, the engine finds a cross join's column another name, and the Polars
    script fails
  family: name-clashes
  releases: '>=0.12.2'
  needs: odd-names
  reach: 0
  source: TransformHandlersMixin._handle_cross_join
  rules:
  - nodes: cross_join
    symptoms: [code-error/*, mismatch/*]
    undo: {edit: distinct-names, suffixed: true}
    steer: false
    in_script:
    - advice: pass the join a suffix that gives a free name, as in suffix="_right_right"
      replace:
        how='cross'(?!, suffix): \g<0>, suffix='_right_right'
    flows:
      known/cross-join-suffix-taken.yaml: [polars]

- id: csv-compressed-other-encoding
  title: A compressed CSV file in another encoding than UTF-8 is read by the engine, and is not unpacked by the Polars
    script
  family: settings
  releases: '>=0.23.3'
  silent: true
  source: FlowGraphCodeConverter._handle_read
  rules:
  - nodes: read
    symptoms: code-error/NoDataError empty CSV
    when: {file_type: csv, encoding: set}
    undo: {edit: set, setting: encoding}
    steer: false
    flows:
      known/csv-compressed-other-encoding.yaml: [polars]
  - nodes: read
    symptoms: [mismatch/columns, code-error/UnicodeDecodeError*]
    when: {file_type: csv, encoding: set}
    undo: {edit: text, pattern: \.gz\Z, by: '', called: the ending .gz, setting: path}
    flows:
      known/csv-compressed-other-encoding-latin1.yaml: [polars]
      known/csv-compressed-other-encoding-utf16.yaml: [polars]

- id: csv-dates-not-parsed
  title: The engine parses dates in a CSV file, and the Polars script leaves them as text
  family: types
  releases: '>=0.12.2'
  silent: true
  reach: 33
  source: FlowGraphCodeConverter._csv_scan_kwarg_lines
  rules:
  - nodes: read
    symptoms: [mismatch/types, mismatch/values]
    when: {file_type: csv}
    undo: {edit: cells, holding: date}
    in_script:
    - advice: pass try_parse_dates=True to scan_csv
      replace:
        (\bscan_csv\((?!<arguments>try_parse_dates)(\s*)<arguments>)(,?\s*\)): <% if infer_schema %>\1,\2try_parse_dates=True\3<%
          else %>\g<0><% endif %>
      always: true
    flows:
      known/csv-dates-not-parsed.yaml: [polars]

- id: csv-inference-ignored
  title: A CSV file's settings for type inference are not exported to the Polars script
  family: settings
  releases: '>=0.15.0'
  silent: true
  reach: 3
  source: FlowGraphCodeConverter._csv_scan_kwarg_lines
  rules:
  - nodes: read
    when: {file_type: csv}
    undo: {edit: set, setting: [infer_schema, infer_schema_length]}
    in_script:
    - advice: pass the node's infer_schema and infer_schema_length to scan_csv
      replace:
        (\bscan_csv\((?!<arguments>infer_schema)(\s*)<arguments>)(,?\s*\)): \1,\2<% if infer_schema %>infer_schema_length=$infer_schema_length<%
          else %>infer_schema=False<% endif %>\3
        (?<=infer_schema_length=)\d+: $infer_schema_length
    flows:
      known/csv-inference-ignored.yaml: [polars]
  - nodes: read
    symptoms: [code-error/ComputeError could not parse*, mismatch/types, mismatch/values]
    when: {file_type: csv}
    undo: {edit: rows, at_most: 100}
    steer: false
    in_script:
    - advice: pass scan_csv an infer_schema_length of 100000, which is as far as the engine looks when a type changes
        late
      replace:
        (\bscan_csv\((?!<arguments>infer_schema)(\s*)<arguments>)(,?\s*\)): \1,\2<% if infer_schema %>infer_schema_length=${[infer_schema_length,
          100000]|max}<% else %>infer_schema=False<% endif %>\3
      always: true
    flows:
      known/csv-inference-ignored-late.yaml: [polars]
  - nodes: read
    symptoms: code-error/ComputeError found more fields*
    when: {file_type: csv}
    undo: {edit: export, replace: {'(\bscan_csv\((?!<arguments>infer_schema)<arguments>)separator=': '\1infer_schema_length=10000,
          separator='}}
    steer: false
    flows:
      known/csv-inference-ignored-43c6.yaml: [polars]
      known/csv-inference-ignored-folder.yaml: [polars]
  - nodes: read
    symptoms: code-error/ComputeError could not parse as
    when: {file_type: csv}
    undo: {edit: cells, holding: non-ascii}
    steer: false
    flows:
      known/csv-inference-other-digits.yaml: [polars]

- id: csv-other-encoding-options
  title: A CSV file in another encoding than UTF-8 is read without its inference options and its file path column
  family: settings
  releases: '>=0.15.0'
  silent: true
  reach: 0
  source: FlowGraphToPolarsConverter._handle_csv_read_non_utf8
  source_on:
    flowframe: FlowGraphCodeConverter._handle_csv_read_non_utf8
  rules:
  - nodes: read
    when: {file_type: csv, encoding: set}
    undo: {edit: set, setting: [infer_schema, infer_schema_length]}
    in_script:
    - advice: pass the node's infer_schema and infer_schema_length to read_csv
      sides: [polars]
      replace:
        (\bread_csv\((?!<arguments>infer_schema)(\s*)<arguments>)(,?\s*\)): \1,\2<% if infer_schema %>infer_schema_length=$infer_schema_length<%
          else %>infer_schema=False<% endif %>\3
    flows:
      known/csv-other-encoding-options.yaml: [polars, flowframe, project, notebook]
  - nodes: read
    when: {file_type: csv, encoding: set}
    undo: {edit: set, setting: include_file_paths}
    flows:
      known/csv-other-encoding-drops-path-column.yaml: [polars, flowframe, project, notebook]

- id: csv-output-not-quoted
  title: The engine quotes each field of a CSV file and the Polars script does not, so a null, or a date that holds the
    delimiter, is read back otherwise
  family: settings
  releases: '>=0.23.2'
  silent: true
  reach: 33
  source: FlowGraphCodeConverter._handle_output (sink_csv)
  rules:
  - nodes: output
    symptoms: [mismatch/values, mismatch/rows]
    when: {file_type: csv}
    undo: {edit: fill}
    in_script:
    - advice: pass quote_style="always" to sink_csv
      replace:
        (\.(?:sink|write)_csv\((?!<arguments>quote_style)<arguments>)(,?\s*\)): \1, quote_style="always"\2
      always: true
    flows:
      known/csv-output-null.yaml: [polars]
  - nodes: output
    symptoms: mismatch/*
    when: {file_type: csv}
    undo: {edit: export, replace: {'(\.sink_csv\(\s*.*,\s*separator=.*)\n': '\1, quote_style="always"\n'}}
    in_script:
    - advice: pass quote_style="always" to sink_csv
      replace:
        (\.(?:sink|write)_csv\((?!<arguments>quote_style)<arguments>)(,?\s*\)): \1, quote_style="always"\2
    flows:
      known/csv-delimiter-in-date.yaml: [polars]

- id: custom-node-eager-result
  title: A custom node that returns a DataFrame stays eager in the FlowFrame script
  family: eager-frames
  releases: '>=0.22.0'
  reach: 0
  source: NativeHandlersMixin._handle_user_defined
  rules:
  - nodes: '*'
    symptoms: [code-error/TypeError expected to*, code-error/AttributeError*, code-error/ValueError Failed to*]
    undo: {edit: freeze, above: custom_node}
    workaround: 'Split the flow below the custom_node node: write its result to a Parquet file, and read that.'
    flows:
      known/custom-node-eager-result.yaml: [flowframe]

- id: custom-node-ignores-gate
  title: A custom node behind a closed gate still runs in the project
  family: gates-and-subflows
  releases: '>=0.22.0'
  silent: true
  reach: 0
  source: FlowGraphToFlowFrameConverter._custom_node_input_expr
  rules:
  - nodes: custom_node
    symptoms: [mismatch/gate, mismatch/columns, mismatch/rows, mismatch/types]
    undo: {edit: freeze, above: gate}
    steer: true
    flows:
      known/custom-node-ignores-gate.yaml: [project]

- id: custom-node-indented-import
  title: A custom node with an indented import, as in a try block, cannot be exported
  family: user-code
  releases: '>=0.23.2'
  reach: 10
  source: CustomNodeHandlersMixin._register_custom_node_source (startswith)
  rules:
  - nodes: custom_node
    symptoms: export-error/IndentationError
    undo: {edit: node-code, pattern: '(?m)^( +)((import|from) [\w., ]+)$', by: '\1exec(''\2'', globals())', called: an
        indented import}
    flows:
      known/custom-node-indented-import.yaml: [polars]

- id: custom-node-whole-number
  title: A custom node's whole number that equals its default is left out of the FlowFrame script, and so becomes a float
  family: types
  releases: '>=0.23.2'
  silent: true
  reach: 5
  source: NativeHandlersMixin._handle_user_defined (defaults)
  rules:
  - nodes: custom_node
    symptoms: mismatch/values
    undo: {edit: set, setting: count, to: 2.5}
    steer: false
    in_script:
    - advice: pass the whole number to the custom node, although it is the default
      replace:
        (ff\.custom_nodes\.\w+\(<arguments>)\): \1<% for section in settings.values() %><% for name, value in section.items()
          if value is integer %>, ${name|word}=${value}<% endfor %><% endfor %>)
    flows:
      known/custom-node-whole-number.yaml: [flowframe, notebook]

- id: custom-nodes-share-class-name
  title: Of two custom nodes whose classes have one name, the export runs one for both
  family: user-code
  releases: '>=0.23.3'
  silent: true
  reach: 0
  source: CustomNodeHandlersMixin._register_custom_node_source (class_name)
  rules:
  - nodes: custom_node
    symptoms: [code-error/*, mismatch/*]
    undo: {edit: node-code, pattern: 'class (\w+)(\(\S*CustomNodeBase\):\s+node_name: str = "(?!\1")(\w+)")', by: class
        \3\2, called: a class that is not named after its node}
    workaround: Give the class of each custom node a name of its own.
    flows:
      known/custom-nodes-share-class-name.yaml: [polars, project]

- id: database-query-indented
  title: A database query of several lines is indented in the script, also inside its texts
  family: unescaped-text
  releases: '>=0.23.3'
  silent: true
  source: ConnectorHandlersMixin._handle_database_reader
  rules:
  - nodes: database_reader
    symptoms: mismatch/values
    undo: {edit: text, pattern: '(?m)^((?:[^''\n]*''[^''\n]*'')*[^''\n]*''[^''\n]*)\n', by: '\1 ', called: a text of several
        lines, setting: query}
    flows:
      known/database-query-indented.yaml: [polars, flowframe, project, notebook]

- id: database-query-unescaped
  title: A database query of several lines is pasted into the script unescaped, so its backslashes are lost
  family: unescaped-text
  releases: '>=0.23.2'
  silent: true
  reach: 0
  source: ConnectorHandlersMixin._handle_database_reader
  rules:
  - nodes: database_reader
    undo: {edit: text, holding: backslash, setting: query}
    flows:
      known/database-query-unescaped.yaml: [polars, flowframe, project, notebook]

- id: database-query-with-stale-table
  title: A table name left over in query mode makes the engine fail
  family: stale-settings
  releases: '>=0.12.2'
  wrong_side: engine
  needs: stale-settings
  reach: 0
  source: ConnectorBuildersMixin.add_database_reader
  rules:
  - nodes: database_reader
    symptoms: engine-error/Only one of*
    when: {query_mode: query}
    undo: {edit: set, setting: table_name}
    flows:
      known/database-query-with-stale-table.yaml: [polars, flowframe, project, notebook]

- id: database-writer-takes-no-flowframe
  title: The FlowFrame script hands write_database a FlowFrame, which it cannot convert
  releases: '>=0.12.2'
  reach: 15
  source: frame_helpers.write_database
  rules:
  - nodes: database_writer
    symptoms: code-error/ValueError Could not convert*
    undo: {edit: export, replace: {'(ff\.write_database\(\s*[^,]+),': '\1.data,'}}
    steer: true
    in_script:
    - advice: hand ff.write_database the frame's .data
    flows:
      known/database-writer-takes-no-flowframe.yaml: [flowframe, project, notebook]
      known/database-writer-takes-no-flowframe-beside-no-op.yaml: [flowframe, project]
      known/saved-select-position-written.yaml: [flowframe, project, notebook]

- id: deferred-eager-code
  title: Below a gate, FlowFrame hands Polars code an eager frame
  family: eager-frames
  releases: '>=0.22.0'
  reach: 0
  source: native.seed_deferred_node
  rules:
  - nodes: polars_code
    symptoms: code-error/AttributeError*
    undo: {edit: freeze, above: [gate, run_flow]}
    flows:
      known/deferred-eager-code.yaml: [flowframe, project]
  - nodes: catalog_writer
    symptoms: code-error/AttributeError in main py object
    undo: {edit: freeze, above: gate}
    flows:
      known/writer-below-gate-never-runs-catalog.yaml: [project]

- id: deprecated-explode-default
  title: Text to rows, like explode in Polars code, relies on a default that Polars 2 changes
  family: deprecations
  releases: '>=0.12.2'
  polars: <2
  reach: 13
  source: TransformHandlersMixin._handle_text_to_rows
  rules:
  - nodes: text_to_rows
    symptoms: deprecated/In Polars 2.0*
    undo: {edit: export, replace: {'\.explode\((?!.*empty_as_null)(.*)\)': '.explode(\1, empty_as_null=True)'}}
    in_script:
    - advice: pass empty_as_null=True to explode
      replace:
        (\.explode\((?!<arguments>empty_as_null)<arguments>)\): \1, empty_as_null=True)
      always: true
    flows:
      known/deprecated-explode-default.yaml: [polars]
      known/text-to-rows-blank-delimiter.yaml: [polars]
  - nodes: polars_code
    symptoms: deprecated/In Polars 2.0,
    undo: {edit: call, name: explode}
    steer: false
    flows:
      known/deprecated-explode-default-7aec.yaml: [polars]
      known/deprecated-explode-default-d333.yaml: [polars]

- id: deprecated-outer-join
  title: An outer join is exported with how="outer", which is deprecated, and gone from Polars 2
  family: deprecations
  releases: '>=0.12.2'
  reach: 15
  source: JoinHandlersMixin._execute_join_with_post_processing
  rules:
  - nodes: join
    symptoms: [deprecated/use of how*, code-error/ValueError use of should be]
    when: {how: outer}
    undo: {edit: export, replace: {how="outer": how="full"}}
    in_script:
    - advice: write how="full"
      replace:
        how=["']outer["']: how="full"
      always: true
    flows:
      known/deprecated-outer-join.yaml: [polars]
      known/deprecated-outer-join-3b47.yaml: [polars]

- id: deprecated-replace-many
  title: replace is exported with text where Polars wants a list, which is deprecated, and fails on Polars 2
  family: deprecations
  releases: '>=0.18.0'
  reach: 0
  source: code_gen.FUNCTION_CODE_GEN (replace)
  rules:
  - nodes: [formula, filter, multi_field_formula, gate, dynamic_rename]
    symptoms: [deprecated/str.replace_many*, code-error/InvalidOperationError with a flat str]
    undo: {edit: call, name: replace}
    steer: false
    flows:
      known/deprecated-replace-many.yaml: [polars]

- id: deprecated-with-row-count
  title: A record id is exported with with_row_count, which is deprecated, and gone from Polars 2
  family: deprecations
  releases: '>=0.12.2'
  reach: 28
  source: TransformHandlersMixin._handle_record_id
  rules:
  - nodes: record_id
    symptoms: [deprecated/LazyFrame.with_row_count*, deprecated/DataFrame.with_row_count*, code-error/AttributeRemovedError
        was removed in version]
    undo: {edit: export, replace: {\.with_row_count\(name=: .with_row_index(name=}}
    in_script:
    - advice: write with_row_index for with_row_count
      replace:
        \.with_row_count\((?=name=): .with_row_index(
      always: true
    flows:
      known/deprecated-with-row-count.yaml: [polars]
      known/record-id-cast-to-predicted-type-2.yaml: [polars]
      known/schema-record-id.yaml: [polars]
      regression/group-by-then-record-id.yaml: [polars]

- id: dynamic-rename-blank-affix
  title: A dynamic rename with a blank prefix or suffix fails in the FlowFrame script
  family: unfinished-settings
  releases: '>=0.12.2'
  reach: 0
  source: FlowFrame.dynamic_rename
  rules:
  - nodes: dynamic_rename
    symptoms: code-error/ValueError is required*
    when: {rename_mode: prefix}
    undo: {edit: set, setting: prefix, from: '', to: a}
    flows:
      known/dynamic-rename-blank-affix.yaml: [flowframe, project, notebook]
  - nodes: dynamic_rename
    symptoms: code-error/ValueError*
    when: {rename_mode: suffix}
    undo: {edit: set, setting: suffix, from: '', to: a}
    flows:
      known/dynamic-rename-blank-suffix.yaml: [flowframe, project, notebook]
  - nodes: dynamic_rename
    symptoms: code-error/ValueError*
    when: {rename_mode: formula}
    undo: {edit: set, setting: formula, from: '', to: '[column_name]'}
    workaround: Write [column_name] as the formula.
    flows:
      known/dynamic-rename-blank-formula.yaml: [flowframe, project, notebook]

- id: dynamic-rename-no-type-renames-all
  title: A dynamic rename by type with no type chosen renames nothing in the engine and everything in the export
  family: unfinished-settings
  releases: '>=0.12.2'
  silent: true
  reach: 0
  source: FlowGraphToFlowFrameConverter._handle_dynamic_rename
  rules:
  - nodes: dynamic_rename
    when: {selection_mode: data_type}
    undo: {edit: set, setting: selected_data_type, from: null, to: Numeric}
    flows:
      known/dynamic-rename-no-type-renames-all.yaml: [flowframe, project, notebook]
  - nodes: dynamic_rename
    symptoms: code-error/ValueError Dynamic rename got a
    when: {selection_mode: data_type, rename_mode: first_row}
    undo: {edit: set, setting: selected_data_type, from: null, to: String}
    flows:
      known/dynamic-rename-no-type-first-row.yaml: [flowframe, project, notebook]

- id: dynamic-rename-stale-fields
  title: Fields left over from another rename mode are exported, and rejected
  family: stale-settings
  releases: '>=0.12.2'
  needs: stale-settings
  reach: 0
  source: FlowGraphToFlowFrameConverter._handle_dynamic_rename
  rules:
  - nodes: dynamic_rename
    symptoms: code-error/ValueError*
    when: {rename_mode: prefix}
    undo: {edit: set, setting: [suffix, formula]}
    workaround: Clear the fields of the other rename modes.
    flows:
      known/dynamic-rename-stale-fields.yaml: [flowframe, project, notebook]
  - nodes: dynamic_rename
    symptoms: code-error/ValueError*
    when: {rename_mode: suffix}
    undo: {edit: set, setting: [prefix, formula]}
    workaround: Clear the fields of the other rename modes.
    flows:
      known/dynamic-rename-stale-fields-suffix.yaml: [flowframe, project, notebook]
  - nodes: dynamic_rename
    symptoms: code-error/ValueError*
    when: {rename_mode: formula}
    undo: {edit: set, setting: [prefix, suffix]}
    workaround: Clear the fields of the other rename modes.
    flows:
      known/dynamic-rename-stale-fields-formula.yaml: [flowframe, project, notebook]
  - nodes: dynamic_rename
    symptoms: code-error/ValueError*
    when: {rename_mode: first_row}
    undo: {edit: set, setting: [prefix, suffix, formula]}
    workaround: Clear the fields of the other rename modes.
    flows:
      known/dynamic-rename-stale-fields-first-row.yaml: [flowframe, project, notebook]

- id: error-above-closed-gate
  title: A broken node whose result only a closed gate would take fails in the engine, and the Polars script never runs
    it
  family: gates-and-subflows
  releases: '>=0.23.3'
  wrong_side: engine
  source: FlowGraphCodeConverter._handle_gate
  rules:
  - nodes: sort
    symptoms: engine-error/unable to find column
    undo: {edit: set, setting: sort_input, to: []}
    steer: false
    flows:
      known/error-above-closed-gate.yaml: [polars]

- id: evaluate-model-above-gate
  title: Above a gate, the FlowFrame script scores a classifier with the metrics of a regression
  family: composition
  releases: '>=0.23.3'
  silent: true
  source: native_handlers._handle_gate
  rules:
  - nodes: gate
    symptoms: mismatch/*
    undo: {edit: freeze, above: evaluate_model}
    steer: false
    flows:
      known/evaluate-model-above-gate.yaml: [flowframe, project, notebook]

- id: evaluate-model-trainer-elsewhere
  title: A model's evaluation fails in the FlowFrame script if its trainer stands in a branch from another source
  family: composition
  releases: '>=0.23.3'
  source: FlowGraphToFlowFrameConverter._handle_evaluate_model
  rules:
  - nodes: evaluate_model
    symptoms: code-error/ValueError must belong to the
    undo: {edit: set, setting: upstream_train_node_id}
    steer: false
    flows:
      known/evaluate-model-trainer-elsewhere.yaml: [flowframe, project, notebook]

- id: excel-empty-sheet
  title: The Polars script fails on an empty Excel sheet, which the engine reads
  family: edge-values
  releases: '>=0.23.3'
  source: FlowGraphToPolarsConverter._handle_excel_read
  rules:
  - nodes: read
    symptoms: code-error/NoDataError empty Excel sheet
    when: {file_type: excel}
    undo: {edit: rows, at_least: 1}
    steer: false
    flows:
      known/excel-empty-sheet.yaml: [polars]
  - nodes: read
    symptoms: code-error/NoDataError empty Excel sheet
    when: {file_type: excel}
    undo: {edit: fill}
    steer: false
    flows:
      known/excel-sheet-of-nulls.yaml: [polars]

- id: excel-error-cell
  title: 'An error such as #DIV/0! in an Excel cell is read by the engine and makes the Polars script fail'
  family: edge-values
  releases: '>=0.23.2'
  silent: true
  reach: 0
  source: FlowGraphToPolarsConverter._handle_excel_read
  rules:
  - nodes: read
    symptoms: [code-error/*, mismatch/*]
    when: {file_type: excel}
    undo: {edit: sheet, what: error-cell}
    steer: false
    flows:
      known/excel-error-cell.yaml: [polars]

- id: excel-header-below-blank-row
  title: The engine loses the header of an Excel sheet that starts with a blank row, and so do the exports that read through
    it
  family: edge-values
  releases: '>=0.23.2'
  wrong_side: engine
  silent: true
  reach: 0
  source: excel_reader.df_from_calamine_xlsx
  rules:
  - nodes: read
    symptoms: mismatch/columns
    when: {file_type: excel}
    undo: {edit: sheet, what: blank-top}
    steer: false
    flows:
      known/excel-header-below-blank-row.yaml: [polars]

- id: excel-header-cut-in-join-order
  title: An Excel output ends its header at a name that differs only in case, so a right join's other column order decides
    which columns are kept
  family: composition
  releases: '>=0.23.3'
  silent: true
  source: FlowGraphCodeConverter._handle_output_excel
  rules:
  - nodes: output
    symptoms: mismatch/columns
    when: {file_type: excel}
    undo: {edit: freeze, above: join}
    workaround: 'Split the flow above the node: write its input to a Parquet file, and read that.'
    flows:
      known/excel-header-cut-in-join-order.yaml: [polars, flowframe, project, notebook]

- id: excel-header-ignored
  title: '"No header" is not exported for an Excel file'
  family: settings
  releases: '>=0.18.0'
  silent: true
  reach: 5
  source: FlowGraphToPolarsConverter._handle_excel_read
  source_on:
    flowframe: FlowGraphCodeConverter._handle_excel_read
  rules:
  - nodes: read
    when: {file_type: excel}
    undo: {edit: set, setting: has_headers}
    in_script:
    - advice: pass has_header=False to read_excel
      replace:
        (\bread_excel\((?!<arguments>has_header)(\s*)<arguments>)(,?\s*\)): \1,\2has_header=False\3
    flows:
      known/excel-header-ignored.yaml: [polars, flowframe, project, notebook]
      known/schema-excel-headerless.yaml: [polars, flowframe, project, notebook]

- id: excel-huge-number
  title: The Polars script fails on an Excel cell that holds a whole number past Int64, which the engine reads
  family: edge-values
  releases: '>=0.23.2'
  reach: 0
  source: FlowGraphToPolarsConverter._handle_excel_read
  rules:
  - nodes: read
    symptoms: code-error/InvalidOperationError conversion from to failed
    when: {file_type: excel}
    undo: {edit: sheet, what: huge-number}
    steer: false
    flows:
      known/excel-huge-number.yaml: [polars]

- id: excel-number-header
  title: An Excel header that is a date or a truth value is lost by the Polars script
  family: edge-values
  releases: '>=0.23.2'
  silent: true
  reach: 3
  source: FlowGraphToPolarsConverter._handle_excel_read
  rules:
  - nodes: read
    symptoms: mismatch/columns
    when: {file_type: excel}
    undo: {edit: sheet, what: number-header}
    steer: false
    flows:
      known/excel-number-header.yaml: [polars]

- id: excel-range-ignored
  title: An Excel file's cell range is not exported
  family: settings
  releases: '>=0.12.2'
  silent: true
  reach: 5
  source: FlowGraphToPolarsConverter._handle_excel_read
  source_on:
    flowframe: FlowGraphCodeConverter._handle_excel_read
  rules:
  - nodes: read
    undo: {edit: set, setting: [start_row, end_row, start_column, end_column]}
    in_script:
    - advice: pass read_excel the rows in read_options, as header_row and n_rows, and the columns as columns
      sides: [polars]
      replace:
        (\bread_excel\((?!<arguments>read_options)(\s*)<arguments>)(,?\s*\)): '\1,\2read_options={"header_row": $start_row<%
          if end_row %>, "n_rows": ${end_row - start_row}<% endif %>}<% if end_column %>, columns=${range(start_column,
          end_column + 1)|list}<% endif %>\3'
    - advice: read the range with pl.read_excel and its read_options, and wrap the result in ff.FlowFrame
      sides: [flowframe, project, notebook]
      replace:
        ff\.read_excel\((<arguments>),?\s*\): 'ff.FlowFrame(pl.read_excel(\1, read_options={"header_row": $start_row<%
          if end_row %>, "n_rows": ${end_row - start_row}<% endif %>}<% if end_column %>, columns=${range(start_column,
          end_column + 1)|list}<% endif %>).lazy())'
        \A: "import polars as pl\n"
    flows:
      known/excel-range-ignored.yaml: [polars, flowframe, project, notebook]

- id: excel-read-sheet-name-unescaped
  title: The name of the Excel sheet to read is pasted into the script unescaped
  family: unescaped-text
  releases: '>=0.12.2'
  needs: odd-names
  reach: 0
  source: FlowGraphToPolarsConverter._handle_excel_read
  source_on:
    flowframe: FlowGraphCodeConverter._handle_excel_read
  rules:
  - nodes: read
    undo: {edit: text, holding: [quote, apostrophe, backslash, control], setting: sheet_name}
    flows:
      known/excel-read-sheet-name-unescaped.yaml: [polars, flowframe, project, notebook]

- id: excel-repeated-header
  title: A second Excel column with the same header is called a_v2 by the engine and a_1 by the Polars script
  family: edge-values
  releases: '>=0.23.2'
  silent: true
  reach: 0
  source: FlowGraphToPolarsConverter._handle_excel_read
  rules:
  - nodes: read
    symptoms: mismatch/columns
    when: {file_type: excel}
    undo: {edit: sheet, what: repeated-header}
    steer: false
    flows:
      known/excel-repeated-header.yaml: [polars]

- id: excel-sheet-name-unescaped
  title: An Excel sheet's name is pasted into the script unescaped
  family: unescaped-text
  releases: '>=0.12.2'
  needs: odd-names
  reach: 0
  source: FlowGraphToPolarsConverter._handle_output_excel
  source_on:
    flowframe: FlowGraphCodeConverter._handle_output_excel
  rules:
  - nodes: output
    undo: {edit: text, holding: [quote, apostrophe, backslash, control], setting: sheet_name}
    flows:
      known/excel-sheet-name-unescaped.yaml: [polars, flowframe, project, notebook]

- id: excel-type-inference-ignored
  title: The engine reads an Excel sheet with another reader than the export's, and gets other types
  family: settings
  releases: '>=0.12.2'
  silent: true
  reach: 3
  source: FlowGraphToPolarsConverter._handle_excel_read
  source_on:
    flowframe: FlowGraphCodeConverter._handle_excel_read
  rules:
  - nodes: read
    undo: {edit: set, setting: type_inference}
    in_script:
    - advice: cast the Date columns to Datetime after read_excel
      replace:
        (?s)\A(\w+) = (pl|ff)\.read_excel\(.*\): \g<0>\n\1 = \1.with_columns([\2.col(name).cast(\2.Datetime) for name,
          kind in \1.collect_schema().items() if kind in (\2.Date, \2.Datetime)])
    flows:
      known/excel-type-inference-ignored.yaml: [polars, flowframe, project, notebook]

- id: excel-unnamed-columns
  title: An Excel column without a header gets another name in the Polars script
  family: settings
  releases: '>=0.23.2'
  silent: true
  reach: 3
  source: FlowGraphToPolarsConverter._handle_excel_read
  rules:
  - nodes: read
    symptoms: mismatch/columns
    when: {file_type: excel}
    undo: {edit: sheet, what: blank-header}
    steer: false
    in_script:
    - advice: rename each column called __UNNAMED__n to _unnamed_column_n
      replace:
        \)\.lazy\(\): '\g<0>.rename(lambda name: name.replace("__UNNAMED__", "_unnamed_column_"))'
    flows:
      known/excel-unnamed-columns.yaml: [polars]

- id: filter-between-boolean
  title: '"between" on a Boolean column is exported with its limits as text'
  family: filter-values
  releases: '>=0.23.2'
  silent: true
  reach: 3
  source: ExpressionHelpersMixin._create_basic_filter_expr (BETWEEN)
  rules:
  - nodes: filter
    symptoms: mismatch/rows
    when: {operator: between}
    undo: {edit: cast, types: Boolean, setting: field}
    steer: false
    in_script:
    - advice: write the limits as True and False
      replace:
        (?<=>= )<text>: ${value.strip().lower() in ("true", "1")}
        (?<=<= )<text>: ${value2.strip().lower() in ("true", "1")}
    flows:
      known/filter-between-boolean.yaml: [polars, flowframe, project, notebook]

- id: filter-blank-formula
  title: An advanced filter without a formula drops every row in the engine, and fails or keeps them in the export
  family: unfinished-settings
  releases: '>=0.12.2'
  silent: true
  reach: 0
  source: FlowGraphCodeConverter._advanced_filter_predicate
  source_on:
    flowframe: FlowGraphToFlowFrameConverter._handle_filter
  rules:
  - nodes: filter
    undo: {edit: set, setting: advanced_filter, from: '', to: 1 = 1}
    flows:
      known/filter-blank-formula.yaml: [polars, flowframe, project, notebook]

- id: filter-boolean-list
  title: '"in" on a Boolean column is exported with text or numbers as its members'
  family: filter-values
  releases: '>=0.12.2'
  reach: 0
  source: ExpressionHelpersMixin._create_basic_filter_expr (IN)
  rules:
  - nodes: filter
    symptoms: [code-error/*, mismatch/*]
    when: {operator: [in, not_in]}
    undo: {edit: cast, types: Boolean, setting: field}
    in_script:
    - advice: write the members as True and False
      replace:
        is_in\(\[<arguments>\]\): is_in([<% for member in value.split(",") %>${member.strip().lower() in ("true", "1")},
          <% endfor %>])
    flows:
      known/filter-boolean-list.yaml: [polars, flowframe, project, notebook]

- id: filter-column-parameter
  title: A filter whose column is a parameter converts its value without knowing the column's type
  family: parameters
  releases: '>=0.20.0'
  reach: 5
  source: FlowGraphCodeConverter._column_dtype
  rules:
  - nodes: filter
    undo: {edit: inline, setting: field}
    steer: false
    workaround: Write the value out in place of the parameter.
    in_script:
    - advice: write the value in the column's type, as in datetime.date(2024, 1, 6)
      replace:
        (?<=[=<>] )"\d{4}-\d\d-\d\d": datetime.date.fromisoformat(\g<0>)
        \A: "import datetime\n"
    flows:
      known/filter-column-parameter.yaml: [polars, flowframe, project]

- id: filter-datetime-with-zone
  title: A filter on a Datetime column with a time zone or another unit makes the engine fail
  family: filter-values
  releases: '>=0.20.0'
  wrong_side: engine
  reach: 0
  source: filter_expressions._render_value
  rules:
  - nodes: filter
    symptoms: engine-error/could not evaluate comparison
    types: {field: Datetime}
    undo: {edit: freeze}
    flows:
      known/filter-datetime-with-zone.yaml: [polars, flowframe, project, notebook]
  - nodes: filter
    symptoms: engine-error/could not evaluate comparison
    undo: {edit: cast, types: Datetime}
    steer: false
    flows:
      known/filter-datetime-with-zone-column.yaml: [polars, flowframe, project, notebook]

- id: filter-ends-with-blank
  title: '"ends with" a blank value keeps every row in the export and none in the engine'
  family: unfinished-settings
  releases: '>=0.12.2'
  wrong_side: engine
  silent: true
  reach: 0
  source: filter_expressions._build_ends_with_expression
  rules:
  - nodes: filter
    symptoms: mismatch/rows
    when: {operator: ends_with}
    undo: {edit: set, setting: value, from: '', to: a}
    flows:
      known/filter-ends-with-blank.yaml: [polars, flowframe, project, notebook]

- id: filter-exponent-as-text
  title: A filter value such as 5e4, +5 or one with a leading space is compared as text
  family: filter-values
  releases: '>=0.12.2'
  reach: 3
  source: expression_helpers._NUMBER
  rules:
  - nodes: filter
    types: {field: [Int64, Int32, Int8, Int16, Int128, UInt8, UInt16, UInt32, UInt64, UInt128, Float64, Float32, Float16]}
    undo: {edit: text, holding: [odd-number, padding], setting: [value, value2]}
    flows:
      known/filter-exponent-as-text.yaml: [polars, flowframe, project, notebook]
      known/filter-leading-space.yaml: [polars, flowframe, project, notebook]

- id: filter-fractional-seconds
  title: The engine cannot read fractional seconds in a filter value, and drops every row
  family: filter-values
  releases: '>=0.20.0'
  wrong_side: engine
  silent: true
  reach: 3
  source: filter_expressions._render_value
  rules:
  - nodes: filter
    types: {field: Datetime}
    undo: {edit: text, holding: fraction, setting: [value, value2]}
    flows:
      known/filter-fractional-seconds.yaml: [polars, flowframe, project, notebook]

- id: filter-int128-from-parquet
  title: Polars panics where the export hands two filters to the scan of a Parquet file, and one is on 128-bit integers
  family: types
  releases: '>=0.23.3'
  source: FlowGraphCodeConverter._handle_filter
  rules:
  - nodes: filter
    symptoms: code-error/PanicException*
    types: {field: [Int128, UInt128]}
    undo: {edit: freeze, above: filter}
    steer: false
    flows:
      known/filter-int128-from-parquet.yaml: [polars, flowframe, project, notebook]

- id: filter-invalid-formula-drops-rows
  title: A filter whose formula cannot be parsed fails in the engine, and silently gives no rows in FlowFrame
  family: formulas
  releases: '>=0.23.3'
  source: FlowFrame.filter
  rules:
  - nodes: filter
    symptoms: engine-error/Expected a single value
    undo: {edit: call, name: NOT}
    steer: false
    flows:
      known/filter-invalid-formula-drops-rows.yaml: [flowframe, project, notebook]

- id: filter-leading-zero
  title: A filter value such as 007 is written as a Python number
  family: filter-values
  releases: '>=0.12.2'
  engine_too: it drops every row, also those that hold the number
  reach: 0
  source: expression_helpers._is_number
  rules:
  - nodes: filter
    symptoms: code-error/SyntaxError
    undo: {edit: text, holding: leading-zero, setting: [value, value2]}
    in_script:
    - advice: write the number without its leading zeros
      replace:
        (?<![\w.])0+(?=\d): ''
    flows:
      known/filter-leading-zero.yaml: [polars, flowframe, project, notebook]

- id: filter-list-empty-item
  title: An empty item in a filter's list of numbers, as after a last comma, makes the exports compare with texts
  family: filter-values
  releases: '>=0.23.3'
  source: ExpressionHelpersMixin._create_basic_filter_expr (IN)
  rules:
  - nodes: filter
    symptoms: code-error/InvalidOperationError cannot check for List
    when: {operator: [in, not_in]}
    undo: {edit: text, pattern: ',\s*(?=,|$)', by: '', called: an empty item, setting: value}
    steer: false
    flows:
      known/filter-list-empty-item.yaml: [polars, flowframe, project, notebook]

- id: filter-list-parameter
  title: A parameter that holds the list for "in" is exported as one member
  family: parameters
  releases: '>=0.12.2'
  silent: true
  reach: 3
  source: ExpressionHelpersMixin._create_basic_filter_expr (IN)
  rules:
  - nodes: filter
    symptoms: [code-error/*, mismatch/*]
    when: {operator: [in, not_in]}
    undo: {edit: inline, setting: value}
    workaround: Write the value out in place of the parameter.
    in_script:
    - advice: split the parameter at its commas, and hand the parts to is_in
      replace:
        is_in\(\[("[^"\n]*__FF_PARAM_[^"\n]*")\]\): is_in([part.strip() for part in str(\1).split(",")])
        (?<=is_in\(\[)part\.strip\(\): <% set kind = types.get(resolved.field, "") %><% if kind == "Date" %>datetime.date.fromisoformat(\g<0>)<%
          elif kind == "Datetime" %>datetime.datetime.fromisoformat(\g<0>)<% elif "Int" in kind %>int(\g<0>)<% elif "Float"
          in kind %>float(\g<0>)<% else %>\g<0><% endif %>
        \A: "<% set kind = types.get(resolved.field, \"\") %><% if kind.startswith(\"Date\") %>import datetime\n<% endif\
          \ %>"
      always: true
    flows:
      known/filter-list-parameter.yaml: [polars, flowframe, project]

- id: filter-mixed-number-list
  title: A list for "in" that mixes whole and fractional numbers fails in the export
  family: filter-values
  releases: '>=0.12.2'
  reach: 3
  source: ExpressionHelpersMixin._create_basic_filter_expr (IN)
  rules:
  - nodes: filter
    symptoms: [code-error/TypeError unexpected value*, code-error/InvalidOperationError*]
    when: {operator: [in, not_in]}
    undo: {edit: text, holding: fraction, setting: value}
    in_script:
    - advice: write each member as a float
      sides: [polars]
      replace:
        is_in\((\[<arguments>\])\): is_in([float(member) for member in \1])
    flows:
      known/filter-mixed-number-list.yaml: [polars, flowframe, project, notebook]
  - nodes: filter
    symptoms: code-error/TypeError unexpected value while building
    when: {operator: [in, not_in]}
    undo: {edit: text, pattern: '(?<!\d)\.(?=\d)', by: '', called: a number such as .5, setting: value}
    flows:
      known/filter-mixed-number-list-c27b.yaml: [polars, flowframe, project, notebook]

- id: filter-no-column
  title: A basic filter without a column fails in the engine and is exported as no filter
  family: unfinished-settings
  releases: '>=0.12.2'
  wrong_side: engine
  reach: 0
  source: TransformBuildersMixin.add_filter
  rules:
  - nodes: filter
    symptoms: [engine-error/unable to find*, mismatch/rows]
    undo: {edit: set, setting: field, from: '', to: $column}
    flows:
      known/filter-no-column.yaml: [polars, flowframe, project, notebook]

- id: filter-number-on-text
  title: A filter value that looks like a number is compared with a text column as a number
  family: filter-values
  releases: '>=0.12.2'
  reach: 3
  source: ExpressionHelpersMixin._create_basic_filter_expr (render)
  rules:
  - nodes: filter
    when: {operator: [equals, not_equals, greater_than, greater_than_or_equals, less_than, less_than_or_equals, in, not_in,
        between]}
    types: {field: [String, Categorical, Enum]}
    undo: {edit: text, holding: number, setting: [value, value2]}
    in_script:
    - advice: write the value as a text, in quotes
      replace:
        (?<=[=<>] )[-+.\d]+(?=\) & ): $value
        (?<=\) & )(\(<arguments> <= )[-+.\d]+: \1$value2
        (?<=[=<>] )[-+.\d]+: $value
        is_in\(\[[-+.\d, ]+\]\): is_in(${value.split(",")|map("trim")|list})
    flows:
      known/filter-number-on-text.yaml: [polars, flowframe, project, notebook]
      known/filter-leading-zero-sample.yaml: [polars, flowframe, project, notebook]
  - nodes: filter
    undo: {edit: text, holding: number, setting: advanced_filter, literals: true}
    flows:
      known/filter-number-on-text-d591.yaml: [flowframe, project, notebook]
      known/filter-number-on-text-3708.yaml: [flowframe, project, notebook]

- id: filter-parameter-not-converted
  title: A parameter in a filter is not converted to its column's type; on a Boolean column it is always False
  family: parameters
  releases: '>=0.12.2'
  silent: true
  reach: 10
  source: ExpressionHelpersMixin._create_basic_filter_expr (render)
  rules:
  - nodes: filter
    symptoms: [code-error/*, mismatch/*]
    types: {field: [Boolean, Date, Datetime, Int64, Int32, Int8, Int16, Int128, UInt8, UInt16, UInt32, UInt64, UInt128,
        Float64, Float32, Float16]}
    undo: {edit: inline, setting: [value, value2]}
    workaround: Write the value out in place of the parameter.
    in_script:
    - advice: compare the column with the parameter, converted to the type of the column
      replace:
        (?<=[=!]= )False\b: <% if "__FF_PARAM_" in value %>(str($value).strip().lower() in ("true", "1"))<% else %>\g<0><%
          endif %>
        (?<=[=<>] )("[^"\n]*__FF_PARAM_[^"\n]*"): <% set kind = types.get(resolved.field, "") %><% if kind == "Date" %>datetime.date.fromisoformat(\1)<%
          elif kind == "Datetime" %>datetime.datetime.fromisoformat(\1)<% elif "Int" in kind %>int(\1)<% elif "Float"
          in kind %>float(\1)<% else %>\1<% endif %>
        \A: "<% set kind = types.get(resolved.field, \"\") %><% if kind.startswith(\"Date\") %>import datetime\n<% endif\
          \ %>"
      always: true
    flows:
      known/filter-parameter-not-converted.yaml: [polars, flowframe, project]
      known/param-bool-filter-sample.yaml: [polars, flowframe, project]

- id: filter-split-needs-formula
  title: A split filter fails unless its predicate can be turned back into a formula
  family: formulas
  releases: '>=0.18.0'
  reach: 28
  source: FlowGraphToFlowFrameConverter._handle_filter_split
  rules:
  - nodes: filter
    symptoms: code-error/ValueError predicates must*
    undo: {edit: set, setting: split_mode}
    steer: false
    in_script:
    - advice: call filter twice, with the predicate and with its opposite, in place of filter_split
      replace:
        (\w+)\.filter_split\((.*)\): \1.filter(\2), \1.filter(~(\2))
    flows:
      known/filter-split-needs-formula.yaml: [flowframe, project]
      known/filter-split-needs-formula-1ef9.yaml: [flowframe, project, notebook]
  - nodes: filter
    symptoms: code-error/ValueError predicates must*
    when: {operator: [contains, not_contains, not_in]}
    undo: {edit: set, setting: split_mode}
    in_script:
    - advice: call filter twice, with the predicate and with its opposite, in place of filter_split
      replace:
        (\w+)\.filter_split\((.*)\): \1.filter(\2), \1.filter(~(\2))
    flows:
      known/filter-split-needs-formula-contains.yaml: [flowframe, project, notebook]
      known/split-filter-rejoined-panics.yaml: [flowframe, project, notebook]
  - nodes: filter
    symptoms: code-error/ValueError predicates must*
    when: {operator: [equals, not_equals, greater_than, greater_than_or_equals, less_than, less_than_or_equals, in, between]}
    types: {field: [Date, Datetime]}
    undo: {edit: set, setting: split_mode}
    in_script:
    - advice: call filter twice, with the predicate and with its opposite, in place of filter_split
      replace:
        (\w+)\.filter_split\((.*)\): \1.filter(\2), \1.filter(~(\2))
    flows:
      known/filter-split-needs-formula-date.yaml: [flowframe, project, notebook]
  - nodes: filter
    symptoms: code-error/ValueError predicates must*
    when: {split_mode: true}
    undo: {edit: call, name: [acos, asin, atan, base64_decode, base64_encode, between, contains, cos, count_match, date_diff_days,
        date_truncate, datetime_diff_nanoseconds, datetime_diff_seconds, dayofweek, dayofyear, decode, encode, end_of_month,
        equals, exp, find_position, format_date, hash, hex_decode, hex_encode, left, log, log10, log2, md5, mid, mod,
        now, nullif, pow, power, replace, reverse, right, sha1, sha256, sha512, sign, sin, split, sqrt, start_of_month,
        substring, tan, tanh, to_boolean, to_date, to_datetime, today, trim, weekday]}
    in_script:
    - advice: call filter twice, with the predicate and with its opposite, in place of filter_split
      replace:
        (\w+)\.filter_split\((.*)\): \1.filter(\2), \1.filter(~(\2))
    flows:
      known/filter-split-needs-formula-function.yaml: [flowframe, project]

- id: filter-time-or-duration
  title: A filter on a Time, Duration, Binary or Decimal column is compared as another type on each side
  family: filter-values
  releases: '>=0.12.2'
  wrong_side: engine
  reach: 0
  source: filter_expressions.resolve_filter_field_type
  rules:
  - nodes: filter
    when: {operator: [equals, not_equals, greater_than, greater_than_or_equals, less_than, less_than_or_equals, in, not_in,
        between, contains, not_contains, starts_with, ends_with]}
    undo: {edit: cast, types: [Duration, Time, Binary, Decimal], setting: field}
    flows:
      known/filter-time-or-duration.yaml: [polars, flowframe, project, notebook]

- id: filter-trusts-predicted-type
  title: A filter's value is converted by the predicted type of its column, not the real one
  family: predicted-schema
  releases: '>=0.20.0'
  reach: 0
  source: FlowGraphCodeConverter._column_dtype
  rules:
  - nodes: filter
    symptoms: [code-error/*, mismatch/*]
    undo: {edit: freeze, input: mispredicted}
    workaround: 'Split the flow above the node: write its input to a Parquet file, and read that.'
    flows:
      known/filter-trusts-predicted-type.yaml: [polars, flowframe, project, notebook]
      known/filter-trusts-predicted-type-parameter.yaml: [polars]
  - nodes: filter
    symptoms: code-error/InvalidOperationError cannot compare*
    undo: {edit: inline, above: true}
    steer: false
    flows:
      known/filter-trusts-predicted-type-parameter.yaml: [flowframe, project]

- id: filter-typed-parameter
  title: A number or Boolean parameter reaches a basic filter as a non-text value, and the engine fails
  family: parameters
  releases: '>=0.13.0'
  wrong_side: engine
  reach: 0
  source: parameter_resolver._substitute
  rules:
  - nodes: filter
    symptoms: engine-error/*
    undo: {edit: inline, setting: [value, value2], types: [integer, float, boolean]}
    flows:
      known/filter-typed-parameter.yaml: [polars, flowframe, project]

- id: filter-unreadable-value
  title: A filter value that does not fit its column's type drops every row in the engine, without an error
  family: filter-values
  releases: '>=0.12.2'
  wrong_side: engine
  silent: true
  reach: 0
  source: FlowDataEngine.do_filter
  rules:
  - nodes: filter
    when: {operator: [equals, not_equals, greater_than, greater_than_or_equals, less_than, less_than_or_equals, in, not_in,
        between]}
    types: {field: Boolean}
    undo: {edit: text, pattern: '(?is)\A(?!((true|false|0|1)(\s*,\s*|\Z))+\Z).*', by: 'true', called: a text that is no
        truth value, setting: [value, value2]}
    flows:
      known/filter-unreadable-value.yaml: [polars, flowframe, project, notebook]
  - nodes: filter
    symptoms: [mismatch/*, code-error/*]
    when: {operator: [equals, not_equals, greater_than, greater_than_or_equals, less_than, less_than_or_equals, in, not_in,
        between]}
    types: {field: [Int64, Int32, Int8, Int16, Int128, UInt8, UInt16, UInt32, UInt64, UInt128, Float64, Float32, Float16]}
    undo: {edit: text, pattern: '(?is)\A(?!(\s*[-+]?((\d{1,18}(\.\d*)?|\.\d+)(e[-+]?\d+)?|nan|inf)\s*(,|\Z))+\Z).*', by: '1',
      called: a text that is no number, setting: [value, value2]}
    flows:
      known/filter-unreadable-value-83d3.yaml: [polars]
  - nodes: filter
    when: {operator: [equals, not_equals, greater_than, greater_than_or_equals, less_than, less_than_or_equals, in, not_in,
        between]}
    types: {field: [Date, Datetime]}
    undo: {edit: text, pattern: '(?s)\A(?!(\s*\d{4}-\d\d-\d\d([ T]\d\d:\d\d:\d\d(\.\d+)?)?\s*(,|\Z))+\Z).*', by: '2024-01-05',
      called: a text that is no date, setting: [value, value2]}
    flows:
      known/filter-unreadable-date.yaml: [polars, flowframe, project, notebook]
  - nodes: filter
    when: {operator: [equals, not_equals, greater_than, greater_than_or_equals, less_than, less_than_or_equals, in, not_in,
        between]}
    types: {field: Date}
    undo: {edit: text, pattern: '[ T]\d\d:\d\d[\d:.]*', by: '', called: a time of day, setting: [value, value2]}
    flows:
      known/filter-unreadable-time-of-day.yaml: [polars, flowframe, project, notebook]
  - nodes: filter
    when: {operator: [equals, not_equals, greater_than, greater_than_or_equals, less_than, less_than_or_equals]}
    types: {field: [Boolean, Int64, Float64]}
    undo: {edit: text, pattern: ',.*', by: '', called: a comma, setting: value}
    flows:
      known/filter-unreadable-value-5b71.yaml: [polars, flowframe, project, notebook]
      known/filter-unreadable-value-f1df.yaml: [polars, flowframe, project, notebook]

- id: filter-value-unescaped
  title: The engine pastes a filter value into a formula unescaped, so a quote, bracket or backslash in it drops every
    row
  family: unescaped-text
  releases: '>=0.13.0'
  wrong_side: engine
  silent: true
  reach: 0
  source: filter_expressions._render_value
  rules:
  - nodes: filter
    symptoms: [mismatch/rows, mismatch/values, engine-error/*]
    undo: {edit: text, holding: [quote, apostrophe, backslash, bracket, comment], setting: [value, value2]}
    flows:
      known/filter-value-unescaped.yaml: [polars, flowframe, project, notebook]

- id: final-gate-not-a-frame
  title: A final gate or subflow is returned as its node object, not as a frame
  family: gates-and-subflows
  releases: '>=0.22.0'
  reach: 10
  source: NativeHandlersMixin._bind_outputs
  rules:
  - nodes: [gate, run_flow, custom_node]
    symptoms: code-error/AttributeError object has*
    undo: {edit: append}
    workaround: Put another node below it.
    flows:
      known/final-gate-not-a-frame.yaml: [flowframe, project]
      known/subflow-metadata-name-clash.yaml: [flowframe, notebook]
      known/subflow-no-parameter-rows.yaml: [flowframe, notebook]
      known/subflow-metadata-column-order.yaml: [flowframe, notebook]
      known/subflow-parameter-not-coerced.yaml: [flowframe]

- id: flow-input-falsy-sample
  title: Sample data whose first column holds only nulls, zeros or blanks is dropped
  family: edge-values
  releases: '>=0.22.0'
  silent: true
  reach: 0
  source: NativeHandlersMixin._handle_flow_input
  rules:
  - nodes: flow_input
    symptoms: mismatch/rows
    undo: {edit: fill, cells: falsy}
    steer: false
    flows:
      known/flow-input-falsy-sample.yaml: [flowframe]

- id: flow-input-float16
  title: A flow input names a type that the flowfile module does not export
  family: types
  releases: '>=0.22.0'
  reach: 0
  source: native_handlers.schema_literal
  rules:
  - nodes: flow_input
    symptoms: code-error/AttributeError module has*
    undo: {edit: cast, types: [Float16, UInt128]}
    flows:
      known/flow-input-float16.yaml: [flowframe, notebook]

- id: flow-input-merged-twice
  title: Combining frames that share a flow input copies it, and FlowFrame rejects the second name
  family: composition
  releases: '>=0.22.0'
  reach: 0
  source: flow_graph_utils.combine_flow_graphs_with_mapping
  rules:
  - nodes: '*'
    symptoms: code-error/ValueError name is already*
    undo: {edit: freeze}
    workaround: 'Split the flow above the node: write its input to a Parquet file, and read that.'
    flows:
      known/flow-input-merged-twice.yaml: [flowframe]

- id: flow-input-sample-not-serialisable
  title: A flow input with Binary, Decimal or Duration sample data fails in the FlowFrame script
  family: types
  releases: '>=0.22.0'
  reach: 0
  source: run_flow.FlowInput
  rules:
  - nodes: flow_input
    symptoms: code-error/NativeNodeError Could not*
    undo: {edit: cast, types: [Binary, Decimal, Duration, Time]}
    flows:
      known/flow-input-sample-not-serialisable.yaml: [flowframe]

- id: flowframe-blank-column-name
  title: FlowFrame loses the name of a column that is called ""
  family: unescaped-text
  releases: '>=0.12.2'
  needs: odd-names
  reach: 0
  source: Column.__init__
  rules:
  - nodes: group_by
    undo: {edit: set, setting: old_name, from: '', to: $column}
    flows:
      known/flowframe-blank-column-name.yaml: [flowframe, project, notebook]
  - nodes: group_by
    symptoms: code-error/ColumnNotFoundError
    undo: {edit: set, setting: new_name, row: {old_name: ''}}
    flows:
      known/flowframe-blank-key-renamed.yaml: [flowframe, project, notebook]

- id: flowframe-boolean-parameter-in-text
  title: A Boolean parameter inside a text of Polars code is spelled False in the FlowFrame script and false in the engine
  family: parameters
  releases: '>=0.23.2'
  silent: true
  reach: 0
  source: param_codegen._rewrite_string_token
  rules:
  - nodes: polars_code
    symptoms: mismatch/*
    undo: {edit: inline, setting: polars_code, types: [boolean]}
    workaround: Write the value out in place of the parameter.
    flows:
      known/flowframe-boolean-parameter-in-text.yaml: [flowframe, project]

- id: flowframe-builds-closed-branch
  title: FlowFrame evaluates the nodes behind a closed gate while it builds them, and fails where the engine skips them
  family: gates-and-subflows
  releases: '>=0.22.0'
  reach: 0
  source: native.materialise
  rules:
  - nodes: '*'
    symptoms: code-error/*
    undo: {edit: freeze, input: skipped}
    flows:
      known/flowframe-builds-closed-branch.yaml: [flowframe, project, notebook]
  - nodes: join
    symptoms: code-error/ValueError Join is not valid
    undo: {edit: freeze, above: gate}
    flows:
      known/flowframe-builds-closed-join.yaml: [flowframe, project, notebook]

- id: flowframe-dunder-name
  title: Polars code may hold no text with double underscores, and FlowFrame falls back to such code for a column of that
    name
  family: unescaped-text
  releases: '>=0.12.2'
  needs: odd-names
  reach: 0
  source: PolarsCodeParser._validate_code
  rules:
  - nodes: '*'
    symptoms: code-error/ValueError Strings containing*
    undo: {edit: plain-names, holding: dunder, unnamed: true}
    steer: false
    flows:
      known/flowframe-dunder-name.yaml: [flowframe, project, notebook]
  - nodes: polars_code
    symptoms: engine-error/Strings containing*
    undo: {edit: text, pattern: __(\w+)__, by: \1, called: a text such as __a__, setting: polars_code}
    flows:
      known/polars-code-dunder-text.yaml: [polars]
  - nodes: join
    symptoms: code-error/ValueError Strings containing*
    undo: {edit: plain-names, pattern: \A_|_\Z, called: an underscore at either end}
    steer: false
    flows:
      known/flowframe-dunder-join-key.yaml: [flowframe, project, notebook]
  - nodes: program
    symptoms: engine-error/ValueError Strings containing*
    undo: {edit: text, pattern: __(\w+)__, by: \1, called: a text such as __a__, setting: program}
    flows:
      known/api-dunder-name.yaml: [api]

- id: flowframe-in-loses-parentheses
  title: FlowFrame turns an expression back into a formula without parentheses around "in"
  family: formulas
  releases: '>=0.18.0'
  silent: true
  reach: 0
  source: expr._membership_ff_repr
  rules:
  - nodes: [formula, filter]
    symptoms: code-error/FormulaEntryError*
    undo: {edit: call, name: in}
    steer: false
    flows:
      known/flowframe-in-loses-parentheses.yaml: [flowframe, project, notebook]
  - nodes: program
    symptoms: [engine-error/FormulaEntryError Formula cannot check for, engine-error/InvalidOperationError*, engine-error/SchemaError
        could not evaluate comparison, mismatch/rows, mismatch/values]
    undo: {edit: call, name: is_in}
    steer: false
    flows:
      known/api-is-in-precedence.yaml: [api]
      known/api-is-in-precedence-rows.yaml: [api]
      known/api-is-in-precedence-filter.yaml: [api]
      known/api-is-in-precedence-compared.yaml: [api]

- id: flowframe-merged-graph-ids
  title: After FlowFrame has merged two graphs, it takes different frames for the same node
  family: composition
  releases: '>=0.22.0'
  reach: 0
  source: native.merge_frames
  rules:
  - nodes: '*'
    symptoms: [code-error/NativeNodeError reads each*, code-error/NativeNodeError Node s not found*]
    undo: {edit: freeze}
    workaround: 'Split the flow above the node: write its input to a Parquet file, and read that.'
    flows:
      known/flowframe-merged-graph-ids.yaml: [flowframe, project]
      known/flowframe-merged-graph-ids-cb2f.yaml: [flowframe, project]

- id: flowframe-name-through-formula
  title: FlowFrame turns expressions into formulas, which cannot name a column with a quote, bracket or backslash
  family: unescaped-text
  releases: '>=0.12.2'
  silent: true
  needs: odd-names
  reach: 0
  source: Column.__init__ (ff_repr)
  rules:
  - nodes: [join, filter, formula, select]
    symptoms: [code-error/*, mismatch/*]
    undo: {edit: plain-names, holding: [quote, apostrophe, backslash, control, bracket, comma]}
    flows:
      known/flowframe-name-through-formula.yaml: [flowframe, project, notebook]
      known/formula-column-name-misread-2.yaml: [flowframe, project, notebook]
      known/formula-name-unescaped.yaml: [notebook]
  - nodes: program
    undo: {edit: text, holding: [quote, apostrophe, backslash, bracket, comma], setting: program, literals: true}
    flows:
      known/flowframe-name-through-formula-2.yaml: [api]

- id: flowframe-name-with-newline
  title: FlowFrame pastes a column name with a line break, quote or backslash into Polars code unescaped
  family: unescaped-text
  releases: '>=0.12.2'
  silent: true
  needs: odd-names
  reach: 0
  source: Column.__init__ (repr_str)
  rules:
  - nodes: [group_by, window_functions, sort, unique, unpivot, text_to_rows, cross_join, record_id, fuzzy_match, data_cleansing]
    symptoms: [code-error/*, mismatch/*]
    undo: {edit: plain-names, holding: [quote, apostrophe, backslash, control, bracket]}
    steer: false
    flows:
      known/flowframe-name-with-newline.yaml: [flowframe, project, notebook]
      known/flowframe-name-with-newline-silent.yaml: [flowframe, project, notebook]

- id: flowframe-no-op-is-its-input
  title: A node that does nothing is its own input in the FlowFrame script, so a later node finds one frame twice
  family: composition
  releases: '>=0.22.0'
  reach: 0
  source: flow_frame_methods.concat
  rules:
  - nodes: [polars_code, sql_query]
    symptoms: [code-error/NativeNodeError reads each input node, code-error/NativeNodeError*cannot read both*, code-error/NativeNodeError
        Node already*]
    undo: {edit: freeze, above: [formula, select, union, filter]}
    workaround: 'Split the flow below the formula or select or union or filter node: write its result to a Parquet file,
      and read that.'
    flows:
      known/flowframe-no-op-is-its-input.yaml: [flowframe, project, notebook]
      known/flowframe-no-op-is-its-input-d743.yaml: [flowframe, project, notebook]
  - nodes: union
    symptoms: code-error/NativeNodeError concat cannot read*
    undo: {edit: freeze, above: [select, union, explore_data]}
    steer: false
    flows:
      known/flowframe-no-op-is-its-input-split.yaml: [flowframe, project, notebook]
      known/flowframe-no-op-is-its-input-e717.yaml: [flowframe, project]
  - nodes: [cross_join, wait_for, sql_query]
    symptoms: code-error/NativeNodeError Node already reads node
    undo: {edit: freeze, above: [filter, random_split]}
    workaround: 'Split the flow above the node: write its input to a Parquet file, and read that.'
    flows:
      known/flowframe-no-op-is-its-input-query.yaml: [flowframe, project]
      known/flowframe-no-op-is-its-input-wait.yaml: [flowframe, project]
      known/flowframe-no-op-is-its-input-a19a.yaml: [flowframe, project]

- id: flowframe-two-outputs-of-one-split
  title: A node that reads two outputs of one other node fails in the FlowFrame script
  family: composition
  releases: '>=0.23.2'
  reach: 0
  source: FlowFrame.join
  rules:
  - nodes: join
    symptoms: code-error/NativeNodeError Node already reads node
    when: {how: [inner, left, full]}
    undo: {edit: freeze, above: random_split}
    workaround: 'Split the flow below the random_split node: write its result to a Parquet file, and read that.'
    flows:
      known/flowframe-two-outputs-of-one-split.yaml: [flowframe, project]
  - nodes: '*'
    symptoms: code-error/NativeNodeError Node already reads node
    undo: {edit: freeze, above: [random_split, custom_node]}
    workaround: 'Split the flow above the node: write its input to a Parquet file, and read that.'
    flows:
      known/flowframe-two-outputs-into-custom-node.yaml: [flowframe]
      known/flowframe-two-outputs-of-custom-node.yaml: [flowframe]

- id: formula-backslash-in-text
  title: A text literal with a quote or a backslash is changed on its way through FlowFrame
  family: unescaped-text
  releases: '>=0.22.0'
  silent: true
  reach: 0
  source: filter_translation.translate_advanced_filter
  rules:
  - nodes: [formula, filter]
    undo: {edit: text, holding: [quote, backslash], setting: [function, advanced_filter], literals: true}
    flows:
      known/formula-backslash-in-text.yaml: [flowframe, project, notebook]

- id: formula-between-null
  title: between() is false in the engine and null in the exports where one limit is null and the other is not met
  family: formulas
  releases: '>=0.23.3'
  silent: true
  source: code_gen.FUNCTION_CODE_GEN (between)
  rules:
  - nodes: [formula, filter, multi_field_formula]
    symptoms: [mismatch/values, mismatch/rows]
    undo: {edit: export, replace: {\.is_between\(: '.pipe(lambda value, low, high: (value >= low) & (value <= high), '}}
    in_script:
    - advice: compare with each limit, and join the two with &
      sides: [polars]
    flows:
      known/formula-between-null.yaml: [polars, flowframe, project]

- id: formula-categorical-type
  title: A formula with the type Categorical is exported to FlowFrame as Types.Categorical, which the script does not
    import
  family: settings
  releases: '>=0.23.3'
  source: FlowGraphToFlowFrameConverter._handle_formula
  rules:
  - nodes: formula
    symptoms: code-error/NameError name is not defined
    undo: {edit: set, setting: data_type, from: Categorical, to: String}
    steer: false
    flows:
      known/formula-categorical-type.yaml: [flowframe, project, notebook]

- id: formula-checked-against-first-output
  title: The engine checks a formula below a node's second output against the schema of its first
  family: predicted-schema
  releases: '>=0.18.0'
  wrong_side: engine
  reach: 0
  source: settings_validation._main_input_polars_schema
  rules:
  - nodes: formula
    symptoms: engine-error/Formula*
    undo: {edit: freeze, input: second-output}
    workaround: 'Split the flow above the node: write its input to a Parquet file, and read that.'
    flows:
      known/formula-checked-against-first-output.yaml: [project]

- id: formula-column-name-misread
  title: The engine misreads a reference to a column whose name holds a comma, a quote or a bracket, and a filter on it
    drops every row
  family: unescaped-text
  releases: '>=0.18.0'
  wrong_side: engine
  silent: true
  needs: odd-names
  reach: 0
  source: preprocess.preprocess
  rules:
  - nodes: [filter, formula, multi_field_formula, gate]
    symptoms: [engine-error/*, mismatch/*]
    undo: {edit: plain-names, holding: [quote, apostrophe, backslash, control, bracket, comma, padding, spaces]}
    flows:
      known/formula-column-name-misread.yaml: [flowframe, project, notebook]
      known/formula-column-name-misread-2.yaml: [polars]

- id: formula-constant-text-function
  title: A text function of constants alone makes the engine fail
  family: formulas
  releases: '>=0.18.0'
  wrong_side: engine
  reach: 3
  source: utils.as_string_expr
  rules:
  - nodes: [formula, multi_field_formula, filter]
    symptoms: [engine-error/Series length*, engine-error/Formula*Series*]
    undo: {edit: call, name: [length, count_match, find_position, reverse, left, right, mid, substring, pad_left, pad_right,
        starts_with, ends_with, replace, repeat, split, contains, uppercase, lowercase, titlecase, trim, left_trim, right_trim],
      constant: true}
    flows:
      known/formula-constant-text-function.yaml: [polars, flowframe, project, notebook]
      known/formula-constant-text-function-spaced.yaml: [polars, flowframe, project, notebook]

- id: formula-date-trim-unit
  title: date_trim is exported with its unit word in the place of an interval
  family: formulas
  releases: '>=0.12.2'
  reach: 3
  source: code_gen.FUNCTION_CODE_GEN (date_trim)
  rules:
  - nodes: [formula, filter]
    symptoms: code-error/*
    undo: {edit: call, name: date_trim}
    flows:
      known/formula-date-trim-unit.yaml: [polars, flowframe, project]

- id: formula-exponent
  title: The engine cannot parse a number with an exponent
  family: formulas
  releases: '>=0.18.0'
  wrong_side: engine
  reach: 0
  source: tokenize.tokenize
  rules:
  - nodes: [formula, filter, multi_field_formula, gate, dynamic_rename]
    symptoms: engine-error/*
    undo: {edit: text, pattern: '(?<![\w.])[\d.]+e[-+]?\d+', by: '0.5', called: a number such as 5e4, setting: [function,
        advanced_filter, formula]}
    flows:
      known/formula-exponent.yaml: [flowframe, project, notebook]

- id: formula-format-date-default
  title: format_date without a format gives the date in the engine and the full timestamp in the export
  family: formulas
  releases: '>=0.12.2'
  silent: true
  reach: 0
  source: code_gen.FUNCTION_CODE_GEN (format_date)
  rules:
  - nodes: [formula, filter]
    symptoms: [mismatch/values, mismatch/rows]
    undo: {edit: call, name: format_date, arguments: 1}
    flows:
      known/formula-format-date-default.yaml: [polars, flowframe, project]

- id: formula-hashlib-missing
  title: A hash function is exported to FlowFrame as a lambda, which cannot see hashlib and cannot be deferred
  family: formulas
  releases: '>=0.18.0'
  reach: 0
  source: FlowGraphToFlowFrameConverter._translate_to_ff_code
  rules:
  - nodes: [formula, filter]
    symptoms: [code-error/NameError*, code-error/NativeNodeError*]
    undo: {edit: call, name: [md5, sha1, sha256, sha512]}
    flows:
      known/formula-hashlib-missing.yaml: [flowframe, project]
      known/formula-hashlib-missing-a1fc.yaml: [flowframe]
      known/hash-below-deferred-node.yaml: [flowframe]

- id: formula-infinite-number
  title: A number too large for a float, such as 1e999, is exported to FlowFrame as the undefined name inf
  family: formulas
  releases: '>=0.23.3'
  source: FlowGraphToFlowFrameConverter._handle_formula
  rules:
  - nodes: formula
    symptoms: code-error/NameError*
    undo: {edit: text, holding: odd-number, setting: function}
    steer: false
    flows:
      known/formula-infinite-number.yaml: [flowframe, project]

- id: formula-is-string
  title: is_string makes the engine fail
  family: formulas
  releases: '>=0.18.0'
  wrong_side: engine
  reach: 0
  source: logic_functions.is_string
  rules:
  - nodes: [formula, filter, multi_field_formula, gate]
    symptoms: engine-error/*
    undo: {edit: call, name: is_string}
    flows:
      known/formula-is-string.yaml: [flowframe, project, notebook]

- id: formula-name-blank
  title: A formula without an output name fails in the engine, and the Polars script makes a column called ""
  family: unfinished-settings
  releases: '>=0.23.2'
  needs: stale-settings
  reach: 0
  source: TransformHandlersMixin._handle_formula
  source_on:
    flowframe: FlowGraphToFlowFrameConverter._handle_formula
  rules:
  - nodes: formula
    symptoms: engine-error/Formula output column name
    undo: {edit: set, setting: name, from: '', to: a}
    flows:
      known/formula-name-blank.yaml: [polars]
      known/formula-name-blank-99aa.yaml: [polars, flowframe, project]

- id: formula-name-unescaped
  title: A formula's output name is pasted into the FlowFrame script unescaped
  family: unescaped-text
  releases: '>=0.12.2'
  silent: true
  needs: odd-names
  reach: 0
  source: FlowGraphToFlowFrameConverter._formula_entry_native_expr
  rules:
  - nodes: formula
    undo: {edit: text, holding: [quote, backslash, control], setting: field.name}
    flows:
      known/formula-name-unescaped.yaml: [flowframe, project]

- id: formula-overwritten-result-fails
  title: A formula that fails in the engine is skipped by the export if a later one overwrites its result
  family: formulas
  releases: '>=0.23.3'
  source: TransformHandlersMixin._handle_formula
  rules:
  - nodes: formula
    symptoms: engine-error/Formula conversion from to
    undo: {edit: call, name: '-'}
    steer: false
    flows:
      known/formula-overwritten-result-fails.yaml: [polars, flowframe, project, notebook]
  - nodes: formula
    symptoms: engine-error/Formula failed to determine
    undo: {edit: call, name: date_diff_days}
    steer: false
    flows:
      known/formula-overwritten-date-difference.yaml: [polars, flowframe, project, notebook]
  - nodes: formula
    symptoms: engine-error/Formula could not evaluate
    undo: {edit: cast, types: Datetime}
    steer: false
    flows:
      known/formula-overwritten-result-fails-0fbc.yaml: [polars, flowframe, project, notebook]

- id: formula-parameter-in-column-name
  title: The engine quotes a text parameter that stands inside a column reference of a formula
  family: parameters
  releases: '>=0.23.2'
  wrong_side: engine
  needs: odd-names
  reach: 0
  source: parameter_resolver.resolve_expression_parameters
  rules:
  - nodes: [formula, filter]
    symptoms: engine-error/expression could not be
    undo: {edit: inline, setting: [function, advanced_filter], types: [string, enum]}
    steer: false
    flows:
      known/formula-parameter-in-column-name.yaml: [polars, flowframe, project]

- id: formula-pl-prefix-in-literal
  title: '"pl." inside a text literal becomes "ff."'
  family: unescaped-text
  releases: '>=0.23.2'
  silent: true
  reach: 0
  source: polars_expr_transformer.to_flowframe_code
  rules:
  - nodes: [formula, filter]
    undo: {edit: text, holding: module, setting: [function, advanced_filter]}
    flows:
      known/formula-pl-prefix-in-literal.yaml: [flowframe, project]
      known/formula-pl-prefix-in-literal-sample.yaml: [flowframe, project]

- id: formula-repeat-negative
  title: repeat with a negative count is exported with the minus applied to the text
  family: formulas
  releases: '>=0.23.2'
  reach: 0
  source: code_gen.FUNCTION_CODE_GEN (repeat)
  rules:
  - nodes: formula
    symptoms: code-error/InvalidOperationError operation not supported for
    undo: {edit: call, name: '-'}
    steer: false
    flows:
      known/formula-repeat-negative.yaml: [polars]

- id: formula-repeat-zero
  title: repeat with a count of 0 fails in the export
  family: formulas
  releases: '>=0.12.2'
  reach: 0
  source: code_gen.FUNCTION_CODE_GEN (repeat)
  rules:
  - nodes: [formula, filter]
    symptoms: [code-error/ComputeError expression*, code-error/PanicException index out of bounds]
    undo: {edit: call, name: repeat}
    steer: false
    flows:
      known/formula-repeat-zero.yaml: [polars]

- id: formula-replace-by-column
  title: replace with a column as the text to find makes the engine fail
  family: formulas
  releases: '>=0.18.0'
  wrong_side: engine
  reach: 0
  source: string_functions.replace
  rules:
  - nodes: [formula, filter, multi_field_formula]
    symptoms: engine-error/*
    undo: {edit: call, name: replace}
    steer: false
    flows:
      known/formula-replace-by-column.yaml: [polars, flowframe, project, notebook]

- id: formula-similarity-of-constant
  title: string_similarity with a constant as its first text makes the engine fail
  family: formulas
  releases: '>=0.18.0'
  wrong_side: engine
  reach: 0
  source: string_functions.string_similarity
  rules:
  - nodes: [formula, filter]
    symptoms: [engine-error/the plugin failed*, engine-error/Series*]
    undo: {edit: call, name: string_similarity, constant: true}
    flows:
      known/formula-similarity-of-constant.yaml: [polars, flowframe, project, notebook]

- id: formula-text-function-on-number
  title: The engine casts the argument of a text function to text, and the export does not
  family: formulas
  releases: '>=0.18.0'
  reach: 0
  source: code_gen.FUNCTION_CODE_GEN
  rules:
  - nodes: [formula, filter]
    symptoms: [code-error/InvalidOperationError expected String*, code-error/InvalidOperationError operation not*, code-error/SchemaError*]
    undo: {edit: cast, types: [Int64, Int32, Int8, Int16, Int128, UInt8, UInt16, UInt32, UInt64, UInt128, Float64, Float32,
        Float16, Date, Datetime, Boolean]}
    steer: false
    flows:
      known/formula-text-function-on-number.yaml: [polars, flowframe, project]
  - nodes: [formula, filter]
    symptoms: code-error/InvalidOperationError expected String*
    undo: {edit: call, name: [in, contains, right, replace, starts_with]}
    steer: false
    flows:
      known/formula-text-function-on-number-1817.yaml: [polars, flowframe, project]
      known/formula-number-starts-with.yaml: [polars]

- id: formula-text-parameter-unquoted
  title: A text parameter in a formula is pasted in without its quotes
  family: parameters
  releases: '>=0.12.2'
  silent: true
  reach: 8
  source: param_codegen.apply_param_sentinels
  rules:
  - nodes: [formula, filter, multi_field_formula, dynamic_rename]
    symptoms: [code-error/*, mismatch/*]
    undo: {edit: inline, setting: [function, advanced_filter, formula], types: [string, enum]}
    workaround: Write the value out in place of the parameter.
    in_script:
    - advice: put double quotes around the parameter in the formula
      replace:
        ? (?P<kept>(?:\.alias\(|output_column_names=\[)<text>)|(?<![\["'])__FF_PARAM_(?:<% for name, kind in parameters.items()
          if kind in ("string", "enum") %>${name|word}|<% endfor %>(?!))__
        : \\"\g<0>\\"
      scope: texts
    flows:
      known/formula-text-parameter-unquoted.yaml: [polars, flowframe, project]

- id: formula-whitespace-in-text
  title: The engine turns a tab, a line break or a run of spaces inside a text literal into one space
  family: unescaped-text
  releases: '>=0.12.2'
  wrong_side: engine
  silent: true
  reach: 3
  source: preprocess.preprocess
  rules:
  - nodes: filter
    symptoms: mismatch/*
    undo: {edit: text, holding: [control, spaces], setting: [value, value2]}
    flows:
      known/formula-whitespace-in-text.yaml: [polars]
      known/formula-whitespace-in-text-1d88.yaml: [polars, flowframe, project, notebook]
  - nodes: program
    undo: {edit: text, holding: [control, spaces], setting: program, literals: true}
    flows:
      known/formula-whitespace-in-text-2.yaml: [api]

- id: formula-whole-parameter
  title: A formula that is nothing but a number parameter is passed on as a number, not as text
  family: parameters
  releases: '>=0.13.0'
  reach: 0
  source: param_codegen._rewrite_string_token
  rules:
  - nodes: [formula, filter]
    symptoms: code-error/*
    undo: {edit: inline, setting: [function, advanced_filter], types: [integer, float, boolean], whole: true}
    workaround: Write the value out in place of the parameter.
    flows:
      known/formula-whole-parameter.yaml: [polars, flowframe, project]

- id: fuzzy-match-empty-input
  title: A fuzzy match on an empty input names its columns differently on each side, or fails on one
  family: edge-values
  releases: '>=0.12.2'
  silent: true
  reach: 5
  source: matcher.fuzzy_match_dfs
  rules:
  - nodes: fuzzy_match
    undo: {edit: rows, at_least: 1}
    in_script:
    - advice: rename the score column to the engine's name, such as a_vs_k_levenshtein, where an input is empty
      sides: [polars]
      replace:
        fuzzy_match_dfs\(<arguments>\)\.lazy\(\): '\g<0>.rename({<% for row in join_mapping %>${"fuzzy_score_" ~ row.left_col
          ~ "_" ~ (row.right_col or row.left_col)}: ${row.left_col ~ "_vs_" ~ (row.right_col or row.left_col) ~ "_" ~
          row.fuzzy_type}, <% endfor %>}, strict=False)'
    flows:
      known/fuzzy-match-empty-input.yaml: [polars]
      known/fuzzy-match-empty-input-2.yaml: [flowframe, project, notebook]
  - nodes: fuzzy_match
    symptoms: mismatch/columns
    undo: {edit: export, replace: {fuzzy_match_dfs\(<arguments>\)\.lazy\(\): '\g<0>.rename({<% for row in join_mapping
          %>${"fuzzy_score_" ~ row.left_col ~ "_" ~ (row.right_col or row.left_col)}: ${row.left_col ~ "_vs_" ~ (row.right_col
          or row.left_col) ~ "_" ~ row.fuzzy_type}, <% endfor %>}, strict=False)'}}
    flows:
      known/fuzzy-match-empty-input-4091.yaml: [polars]

- id: fuzzy-match-name-clash
  title: The engine and the export settle the clashing column names of a fuzzy match differently
  family: name-clashes
  releases: '>=0.12.2'
  reach: 0
  source: TransformHandlersMixin._fuzzy_match_inputs
  rules:
  - nodes: fuzzy_match
    symptoms: [engine-error/column is duplicate*, mismatch/columns, mismatch/values, mismatch/types, code-error/DuplicateError*,
      code-error/ColumnNotFound*]
    undo: {edit: distinct-names}
    steer: false
    flows:
      known/fuzzy-match-name-clash.yaml: [polars]
      known/fuzzy-match-name-clash-dd53.yaml: [flowframe, project, notebook]
      known/schema-fuzzy-match-name-clash.yaml: [flowframe, project, notebook]

- id: fuzzy-match-trusts-predicted-columns
  title: A fuzzy match renames and drops by the predicted columns of its inputs, not the real ones
  family: predicted-schema
  releases: '>=0.12.2'
  silent: true
  reach: 0
  source: TransformHandlersMixin._fuzzy_select
  rules:
  - nodes: fuzzy_match
    undo: {edit: freeze, input: mispredicted}
    workaround: 'Split the flow above the node: write its input to a Parquet file, and read that.'
    flows:
      known/fuzzy-match-trusts-predicted-columns.yaml: [polars, flowframe, project, notebook]

- id: gate-list-parameter
  title: A parameter that holds a gate's list of values is exported as one member
  family: parameters
  releases: '>=0.17.0'
  silent: true
  reach: 0
  source: FlowGraphCodeConverter._gate_condition_expr
  rules:
  - nodes: gate
    when: {operator: [in, not_in]}
    undo: {edit: inline, setting: value}
    workaround: Write the value out in place of the parameter.
    flows:
      known/gate-list-parameter.yaml: [polars]

- id: graph-solver-name-unescaped
  title: A graph solver's column names are pasted into the FlowFrame script unescaped
  family: unescaped-text
  releases: '>=0.12.2'
  needs: odd-names
  reach: 0
  source: FlowGraphToFlowFrameConverter._handle_graph_solver
  rules:
  - nodes: graph_solver
    undo: {edit: plain-names, holding: [quote, apostrophe, backslash, control]}
    flows:
      known/graph-solver-name-unescaped.yaml: [flowframe, project, notebook]

- id: group-by-key-name-blank
  title: A group key with a blank name keeps its old name in the exports
  family: settings
  releases: '>=0.23.3'
  silent: true
  source: TransformHandlersMixin._handle_group_by
  rules:
  - nodes: group_by
    symptoms: mismatch/columns
    undo: {edit: set, setting: new_name, from: '', to: a, row: {agg: groupby}}
    steer: false
    flows:
      known/group-by-key-name-blank.yaml: [polars, flowframe, project, notebook]

- id: group-by-len
  title: The aggregations "len", "avg" and "average" of a group by or a pivot fail in the engine and work in the export
  family: settings
  releases: '>=0.23.2'
  wrong_side: engine
  needs: hand-edited-file
  reach: 0
  source: AggColl.agg_func
  rules:
  - nodes: group_by
    symptoms: engine-error/len takes positional arguments
    undo: {edit: set, setting: agg, from: len, to: sum}
    steer: false
    flows:
      known/group-by-len.yaml: [polars]
  - nodes: group_by
    symptoms: engine-error/module has no attribute
    undo: {edit: set, setting: agg, from: [average, avg], to: sum}
    steer: false
    flows:
      known/group-by-len-d52e.yaml: [polars, flowframe, project, notebook]
      known/group-by-len-avg.yaml: [polars, flowframe, project, notebook]
  - nodes: pivot
    symptoms: engine-error/len takes positional arguments
    undo: {edit: set, setting: aggregations, from: len, to: sum}
    flows:
      known/pivot-len.yaml: [polars]

- id: group-by-nothing
  title: A group by without columns gives no row in the engine and one in the Polars script
  family: unfinished-settings
  releases: '>=0.12.2'
  silent: true
  reach: 0
  source: TransformHandlersMixin._handle_group_by
  rules:
  - nodes: group_by
    symptoms: mismatch/rows
    undo: {edit: set, setting: agg_cols, from: [[]], to: [{old_name: $column, agg: groupby}]}
    flows:
      known/group-by-nothing.yaml: [polars]

- id: group-by-sum-new-name-blank
  title: An aggregate with a blank name is named otherwise by the FlowFrame script
  family: settings
  releases: '>=0.23.2'
  silent: true
  reach: 0
  source: TransformHandlersMixin._handle_group_by
  rules:
  - nodes: group_by
    symptoms: mismatch/columns
    when: {agg: [sum, min, max, first, last, count, n_unique, mean, median, std, var]}
    undo: {edit: set, setting: new_name, from: '', to: a}
    steer: false
    flows:
      known/group-by-sum-new-name-blank.yaml: [flowframe, project, notebook]

- id: group-spans-graphs
  title: A group that holds nodes of two separate sources fails in the FlowFrame script
  family: composition
  releases: '>=0.23.0'
  reach: 0
  source: FlowGraphToFlowFrameConverter._tag_group
  rules:
  - nodes: '*'
    symptoms: code-error/NativeNodeError FlowGroup*
    undo: {edit: strip, what: groups}
    steer: false
    workaround: Remove the groups.
    flows:
      known/group-spans-graphs.yaml: [flowframe, project, notebook]
      known/group-spans-graphs-2415.yaml: [project]
      known/group-spans-graphs-e05d.yaml: [project]
      known/group-spans-graphs-c2c5.yaml: [flowframe, project, notebook]

- id: hierarchy-trusts-predicted-types
  title: A hierarchy's id columns are cast by their predicted types, not the real ones
  family: predicted-schema
  releases: '>=0.22.0'
  silent: true
  reach: 0
  source: FlowGraphCodeConverter._hierarchy_node_id_args
  rules:
  - nodes: explode_hierarchy
    symptoms: [code-error/*, mismatch/*]
    undo: {edit: freeze, input: mispredicted}
    workaround: 'Split the flow above the node: write its input to a Parquet file, and read that.'
    flows:
      known/hierarchy-trusts-predicted-types.yaml: [polars]

- id: join-column-listed-twice
  title: A column that a join lists twice makes the engine fail
  family: stale-settings
  releases: '>=0.23.2'
  wrong_side: engine
  needs: hand-edited-file
  reach: 0
  source: FlowDataEngine.join (get_select_cols)
  rules:
  - nodes: join
    symptoms: engine-error/projections contained duplicate output
    undo: {edit: list-columns, which: reordered}
    steer: false
    flows:
      known/join-column-listed-twice.yaml: [polars, flowframe, project, notebook]

- id: join-column-order
  title: A join with a partial select list is exported with its columns in another order
  family: column-order
  releases: '>=0.23.2'
  reach: 28
  source: JoinHandlersMixin._handle_standard_join
  rules:
  - nodes: join
    symptoms: match/column-order
    undo: {edit: list-columns, which: reordered}
    flows:
      known/join-column-order.yaml: [polars, flowframe, project, notebook]
      known/join-column-order-right.yaml: [polars, flowframe, project, notebook]
      known/select-trusts-predicted-columns-5161.yaml: [polars]

- id: join-column-parameter
  title: A parameter among a join's column names is not matched with the names around it
  family: parameters
  releases: '>=0.12.2'
  reach: 10
  source: JoinHandlersMixin._handle_standard_join
  rules:
  - nodes: [join, fuzzy_match]
    undo: {edit: inline}
    workaround: Write the value out in place of the parameter.
    in_script:
    - advice: select and rename each input's columns as the node lists them, and join on copies of the keys
      sides: [polars]
      replace:
        ? (?s)\A(?=.*?(?:_join_\d+_left = (\w+)|= \(?(\w+)\.join\())(?=.*?(?:(?:df_right|_join_\d+_right) = (\w+)|\.join\(\s*(\w+))).*?(\w+)
          = \(?\w+\.join\(.*
        : "<% set taken = [] %><% for side, frame, listed, today, columns in [(\"left\", \"\\\\1\\\\2\", left_select.select,\
          \ resolved.left_select.select, types), (\"right\", \"\\\\3\\\\4\", right_select.select, resolved.right_select.select,\
          \ right_types)] %><% set rows = [] %><% for row in today if row.old_name in columns and row.keep %><% set own\
          \ = listed[today.index(row)] %><% set _ = rows.append((own.old_name, own.new_name or own.old_name, row.new_name\
          \ or row.old_name)) %><% endfor %><% set named = today|map(attribute=\"old_name\")|list %><% for name in columns\
          \ if name not in named %><% set _ = rows.append((name, name, name)) %><% endfor %>_${side|word} = ${frame|safe}.select(\n\
          <% for old, new, name in rows %><% set suffix = \"\" if side == \"left\" or name not in taken else \"_right\"\
          \ if name ~ \"_right\" not in taken else \"_right_right\" %><% if side == \"left\" %><% set _ = taken.append(name)\
          \ %><% endif %>    pl.col(${old})<% if new ~ suffix != old %>.alias(${new ~ suffix})<% endif %>,\n<% endfor\
          \ %>    pl.exclude(${(named + columns|list)|unique(true)|list}),\n<% for pair in join_mapping %>    pl.col(${pair.left_col\
          \ if side == \"left\" else pair.right_col or pair.left_col}).alias(${\"_join_key_\" ~ loop.index}),\n<% endfor\
          \ %>)\n<% endfor %>_keys = [<% for pair in join_mapping %>${\"_join_key_\" ~ loop.index}<% if not loop.last\
          \ %>, <% endif %><% endfor %>]\n\\5 = <% if how == \"right\" %>_right.join(_left<% else %>_left.join(_right<%\
          \ endif %>, on=_keys, how=${{\"right\": \"left\", \"outer\": \"full\"}.get(how, how)}, coalesce=True).drop(_keys)\n"
    - advice: give right_on the key's name after the rename above the join
      sides: [flowframe, project]
      replace:
        right_on=\[('__FF_PARAM_\w+')\]: right_on=[\1 + "_right"]
    flows:
      known/join-column-parameter.yaml: [polars, flowframe, project]

- id: join-dropped-column-claims-suffix
  title: A dropped left column whose new name ends in _right still claims that name in the export
  family: name-clashes
  releases: '>=0.23.2'
  silent: true
  needs: odd-names
  reach: 5
  source: JoinHandlersMixin._handle_standard_join (auto_rename)
  rules:
  - nodes: join
    symptoms: mismatch/columns
    when: {how: [inner, left, full, outer], left_select.keep: false, left_select.new_name: set}
    undo: {edit: distinct-names, suffixed: true}
    steer: false
    flows:
      known/join-dropped-column-claims-suffix.yaml: [polars, flowframe, project, notebook]

- id: join-dropped-key-holds-suffix
  title: The engine refuses a join whose dropped right key has the name that another column gets
  family: name-clashes
  releases: '>=0.23.3'
  wrong_side: engine
  needs: odd-names
  source: FlowDataEngine.join
  rules:
  - nodes: join
    symptoms: engine-error/Join is not valid
    when: {how: [inner, left]}
    undo: {edit: distinct-names, suffixed: true}
    steer: false
    flows:
      known/join-dropped-key-holds-suffix.yaml: [polars]
      known/join-dropped-key-holds-suffix-e375.yaml: [polars, flowframe, project, notebook]
  - nodes: join
    symptoms: engine-error/Join is not valid
    when: {how: [inner, left], right_select.new_name: set, right_select: {is_key: true, keep: false, renamed: false}}
    undo: {edit: distinct-names}
    steer: false
    flows:
      known/join-dropped-key-holds-new-name.yaml: [polars, flowframe, project, notebook]

- id: join-dropped-key-takes-new-name
  title: A right key that is both dropped and renamed still claims its new name, on one side only
  family: name-clashes
  releases: '>=0.13.0'
  silent: true
  reach: 0
  source: JoinHandlersMixin._handle_right_join_keys
  rules:
  - nodes: join
    undo: {edit: set, setting: right_select.new_name, row: {is_key: true, keep: false, renamed: true}}
    steer: false
    in_script:
    - advice: select and rename each input's columns as the node lists them, and join on copies of the keys
      sides: [polars]
      replace:
        ? (?s)\A(?=.*?(?:_join_\d+_left = (\w+)|= \(?(\w+)\.join\())(?=.*?(?:(?:df_right|_join_\d+_right) = (\w+)|\.join\(\s*(\w+))).*?(\w+)
          = \(?\w+\.join\(.*
        : "<% set taken = [] %><% for side, frame, listed, today, columns in [(\"left\", \"\\\\1\\\\2\", left_select.select,\
          \ resolved.left_select.select, types), (\"right\", \"\\\\3\\\\4\", right_select.select, resolved.right_select.select,\
          \ right_types)] %><% set rows = [] %><% for row in today if row.old_name in columns and row.keep %><% set own\
          \ = listed[today.index(row)] %><% set _ = rows.append((own.old_name, own.new_name or own.old_name, row.new_name\
          \ or row.old_name)) %><% endfor %><% set named = today|map(attribute=\"old_name\")|list %><% for name in columns\
          \ if name not in named %><% set _ = rows.append((name, name, name)) %><% endfor %>_${side|word} = ${frame|safe}.select(\n\
          <% for old, new, name in rows %><% set suffix = \"\" if side == \"left\" or name not in taken else \"_right\"\
          \ if name ~ \"_right\" not in taken else \"_right_right\" %><% if side == \"left\" %><% set _ = taken.append(name)\
          \ %><% endif %>    pl.col(${old})<% if new ~ suffix != old %>.alias(${new ~ suffix})<% endif %>,\n<% endfor\
          \ %>    pl.exclude(${(named + columns|list)|unique(true)|list}),\n<% for pair in join_mapping %>    pl.col(${pair.left_col\
          \ if side == \"left\" else pair.right_col or pair.left_col}).alias(${\"_join_key_\" ~ loop.index}),\n<% endfor\
          \ %>)\n<% endfor %>_keys = [<% for pair in join_mapping %>${\"_join_key_\" ~ loop.index}<% if not loop.last\
          \ %>, <% endif %><% endfor %>]\n\\5 = <% if how == \"right\" %>_right.join(_left<% else %>_left.join(_right<%\
          \ endif %>, on=_keys, how=${{\"right\": \"left\", \"outer\": \"full\"}.get(how, how)}, coalesce=True).drop(_keys)\n"
    flows:
      known/join-dropped-key-takes-new-name.yaml: [polars, flowframe, project, notebook]
      known/join-dropped-key-takes-new-name-6049.yaml: [polars, flowframe, project, notebook]

- id: join-dropped-left-key-clash
  title: A right column named like a dropped left key gets a suffix in the export only
  family: name-clashes
  releases: '>=0.13.0'
  silent: true
  reach: 3
  source: JoinHandlersMixin._handle_left_inner_join_keys
  rules:
  - nodes: join
    when: {how: [inner, left, outer], left_select: {is_key: true, keep: false, clashes: true}}
    undo: {edit: distinct-names}
    in_script:
    - advice: select and rename each input's columns as the node lists them, and join on copies of the keys
      sides: [polars]
      replace:
        ? (?s)\A(?=.*?(?:_join_\d+_left = (\w+)|= \(?(\w+)\.join\())(?=.*?(?:(?:df_right|_join_\d+_right) = (\w+)|\.join\(\s*(\w+))).*?(\w+)
          = \(?\w+\.join\(.*
        : "<% set taken = [] %><% for side, frame, listed, today, columns in [(\"left\", \"\\\\1\\\\2\", left_select.select,\
          \ resolved.left_select.select, types), (\"right\", \"\\\\3\\\\4\", right_select.select, resolved.right_select.select,\
          \ right_types)] %><% set rows = [] %><% for row in today if row.old_name in columns and row.keep %><% set own\
          \ = listed[today.index(row)] %><% set _ = rows.append((own.old_name, own.new_name or own.old_name, row.new_name\
          \ or row.old_name)) %><% endfor %><% set named = today|map(attribute=\"old_name\")|list %><% for name in columns\
          \ if name not in named %><% set _ = rows.append((name, name, name)) %><% endfor %>_${side|word} = ${frame|safe}.select(\n\
          <% for old, new, name in rows %><% set suffix = \"\" if side == \"left\" or name not in taken else \"_right\"\
          \ if name ~ \"_right\" not in taken else \"_right_right\" %><% if side == \"left\" %><% set _ = taken.append(name)\
          \ %><% endif %>    pl.col(${old})<% if new ~ suffix != old %>.alias(${new ~ suffix})<% endif %>,\n<% endfor\
          \ %>    pl.exclude(${(named + columns|list)|unique(true)|list}),\n<% for pair in join_mapping %>    pl.col(${pair.left_col\
          \ if side == \"left\" else pair.right_col or pair.left_col}).alias(${\"_join_key_\" ~ loop.index}),\n<% endfor\
          \ %>)\n<% endfor %>_keys = [<% for pair in join_mapping %>${\"_join_key_\" ~ loop.index}<% if not loop.last\
          \ %>, <% endif %><% endfor %>]\n\\5 = <% if how == \"right\" %>_right.join(_left<% else %>_left.join(_right<%\
          \ endif %>, on=_keys, how=${{\"right\": \"left\", \"outer\": \"full\"}.get(how, how)}, coalesce=True).drop(_keys)\n"
    - advice: rename the right column back, without its _right, after the left key is dropped
      sides: [flowframe, project, notebook]
      replace:
        (?m)^\s*\.drop\(\[(<text>)\]\): '\g<0>.rename({\1 + "_right": \1})'
    flows:
      known/join-dropped-left-key-clash.yaml: [polars, flowframe, project, notebook]
  - nodes: join
    symptoms: mismatch/columns
    when: {how: [inner, left, full, outer], left_select.keep: false, right_select.new_name: set}
    undo: {edit: distinct-names}
    steer: false
    in_script:
    - advice: select and rename each input's columns as the node lists them, and join on copies of the keys
      sides: [polars]
      replace:
        ? (?s)\A(?=.*?(?:_join_\d+_left = (\w+)|= \(?(\w+)\.join\())(?=.*?(?:(?:df_right|_join_\d+_right) = (\w+)|\.join\(\s*(\w+))).*?(\w+)
          = \(?\w+\.join\(.*
        : "<% set taken = [] %><% for side, frame, listed, today, columns in [(\"left\", \"\\\\1\\\\2\", left_select.select,\
          \ resolved.left_select.select, types), (\"right\", \"\\\\3\\\\4\", right_select.select, resolved.right_select.select,\
          \ right_types)] %><% set rows = [] %><% for row in today if row.old_name in columns and row.keep %><% set own\
          \ = listed[today.index(row)] %><% set _ = rows.append((own.old_name, own.new_name or own.old_name, row.new_name\
          \ or row.old_name)) %><% endfor %><% set named = today|map(attribute=\"old_name\")|list %><% for name in columns\
          \ if name not in named %><% set _ = rows.append((name, name, name)) %><% endfor %>_${side|word} = ${frame|safe}.select(\n\
          <% for old, new, name in rows %><% set suffix = \"\" if side == \"left\" or name not in taken else \"_right\"\
          \ if name ~ \"_right\" not in taken else \"_right_right\" %><% if side == \"left\" %><% set _ = taken.append(name)\
          \ %><% endif %>    pl.col(${old})<% if new ~ suffix != old %>.alias(${new ~ suffix})<% endif %>,\n<% endfor\
          \ %>    pl.exclude(${(named + columns|list)|unique(true)|list}),\n<% for pair in join_mapping %>    pl.col(${pair.left_col\
          \ if side == \"left\" else pair.right_col or pair.left_col}).alias(${\"_join_key_\" ~ loop.index}),\n<% endfor\
          \ %>)\n<% endfor %>_keys = [<% for pair in join_mapping %>${\"_join_key_\" ~ loop.index}<% if not loop.last\
          \ %>, <% endif %><% endfor %>]\n\\5 = <% if how == \"right\" %>_right.join(_left<% else %>_left.join(_right<%\
          \ endif %>, on=_keys, how=${{\"right\": \"left\", \"outer\": \"full\"}.get(how, how)}, coalesce=True).drop(_keys)\n"
    - advice: rename the right column back, without its _right, after the left key is dropped
      sides: [flowframe, project, notebook]
      replace:
        (?m)^\s*\.drop\(\[(<text>)\]\): '\g<0>.rename({\1 + "_right": \1})'
    flows:
      known/join-dropped-left-key-clash-renamed.yaml: [polars, flowframe, project, notebook]

- id: join-full-leaks-key
  title: 'A join of type "full" is not treated as "outer": the engine leaves internal key names in its result, and the
    export does not prepare its keys'
  family: settings
  releases: '>=0.12.2'
  wrong_side: engine
  silent: true
  reach: 35
  source: FlowDataEngine.join (outer)
  source_on:
    polars: JoinHandlersMixin._handle_standard_join
    flowframe: JoinHandlersMixin._handle_standard_join
    api: FlowFrame.join
  rules:
  - nodes: join
    undo: {edit: set, setting: how, from: full, to: outer}
    flows:
      known/join-full-leaks-key.yaml: [polars, flowframe, project, notebook]
      known/schema-full-join-keys.yaml: [polars, schema]
      known/join-full-leaks-key-2.yaml: [polars]
  - nodes: program
    undo: {edit: text, pattern: how='full', by: how='inner', called: how='full', setting: program}
    flows:
      known/join-full-leaks-key-2.yaml: [api]

- id: join-key-suffix-clash
  title: A left or inner join leaves a right key under its old name, where it clashes with a renamed column
  family: name-clashes
  releases: '>=0.13.0'
  reach: 3
  source: JoinHandlersMixin._apply_pre_join_transformations
  rules:
  - nodes: join
    symptoms: [code-error/DuplicateError*, code-error/ValueError Select*, code-error/ValueError Join*, mismatch/*]
    when: {how: [inner, left]}
    undo: {edit: distinct-names}
    steer: false
    in_script:
    - advice: select and rename each input's columns as the node lists them, and join on copies of the keys
      sides: [polars]
      replace:
        ? (?s)\A(?=.*?(?:_join_\d+_left = (\w+)|= \(?(\w+)\.join\())(?=.*?(?:(?:df_right|_join_\d+_right) = (\w+)|\.join\(\s*(\w+))).*?(\w+)
          = \(?\w+\.join\(.*
        : "<% set taken = [] %><% for side, frame, listed, today, columns in [(\"left\", \"\\\\1\\\\2\", left_select.select,\
          \ resolved.left_select.select, types), (\"right\", \"\\\\3\\\\4\", right_select.select, resolved.right_select.select,\
          \ right_types)] %><% set rows = [] %><% for row in today if row.old_name in columns and row.keep %><% set own\
          \ = listed[today.index(row)] %><% set _ = rows.append((own.old_name, own.new_name or own.old_name, row.new_name\
          \ or row.old_name)) %><% endfor %><% set named = today|map(attribute=\"old_name\")|list %><% for name in columns\
          \ if name not in named %><% set _ = rows.append((name, name, name)) %><% endfor %>_${side|word} = ${frame|safe}.select(\n\
          <% for old, new, name in rows %><% set suffix = \"\" if side == \"left\" or name not in taken else \"_right\"\
          \ if name ~ \"_right\" not in taken else \"_right_right\" %><% if side == \"left\" %><% set _ = taken.append(name)\
          \ %><% endif %>    pl.col(${old})<% if new ~ suffix != old %>.alias(${new ~ suffix})<% endif %>,\n<% endfor\
          \ %>    pl.exclude(${(named + columns|list)|unique(true)|list}),\n<% for pair in join_mapping %>    pl.col(${pair.left_col\
          \ if side == \"left\" else pair.right_col or pair.left_col}).alias(${\"_join_key_\" ~ loop.index}),\n<% endfor\
          \ %>)\n<% endfor %>_keys = [<% for pair in join_mapping %>${\"_join_key_\" ~ loop.index}<% if not loop.last\
          \ %>, <% endif %><% endfor %>]\n\\5 = <% if how == \"right\" %>_right.join(_left<% else %>_left.join(_right<%\
          \ endif %>, on=_keys, how=${{\"right\": \"left\", \"outer\": \"full\"}.get(how, how)}, coalesce=True).drop(_keys)\n"
    flows:
      known/join-key-suffix-clash.yaml: [polars, flowframe, project, notebook]

- id: join-no-auto-rename
  title: The export renames clashing columns even where the join is set not to
  family: settings
  releases: '>=0.23.0'
  needs: hand-edited-file
  reach: 0
  source: JoinHandlersMixin._handle_standard_join
  rules:
  - nodes: join
    symptoms: engine-error/Join is not valid
    undo: {edit: set, setting: auto_generate_selection}
    flows:
      known/join-no-auto-rename.yaml: [polars, flowframe, project, notebook]

- id: join-outer-dropped-key-clash
  title: In an outer join, a dropped right key takes the left column of the same name with it
  family: name-clashes
  releases: '>=0.12.2'
  silent: true
  reach: 3
  source: JoinHandlersMixin._handle_outer_join_keys
  rules:
  - nodes: join
    when: {how: outer, right_select: {is_key: true, keep: false, clashes: true}}
    undo: {edit: distinct-names}
    in_script:
    - advice: select and rename each input's columns as the node lists them, and join on copies of the keys
      sides: [polars]
      replace:
        ? (?s)\A(?=.*?(?:_join_\d+_left = (\w+)|= \(?(\w+)\.join\())(?=.*?(?:(?:df_right|_join_\d+_right) = (\w+)|\.join\(\s*(\w+))).*?(\w+)
          = \(?\w+\.join\(.*
        : "<% set taken = [] %><% for side, frame, listed, today, columns in [(\"left\", \"\\\\1\\\\2\", left_select.select,\
          \ resolved.left_select.select, types), (\"right\", \"\\\\3\\\\4\", right_select.select, resolved.right_select.select,\
          \ right_types)] %><% set rows = [] %><% for row in today if row.old_name in columns and row.keep %><% set own\
          \ = listed[today.index(row)] %><% set _ = rows.append((own.old_name, own.new_name or own.old_name, row.new_name\
          \ or row.old_name)) %><% endfor %><% set named = today|map(attribute=\"old_name\")|list %><% for name in columns\
          \ if name not in named %><% set _ = rows.append((name, name, name)) %><% endfor %>_${side|word} = ${frame|safe}.select(\n\
          <% for old, new, name in rows %><% set suffix = \"\" if side == \"left\" or name not in taken else \"_right\"\
          \ if name ~ \"_right\" not in taken else \"_right_right\" %><% if side == \"left\" %><% set _ = taken.append(name)\
          \ %><% endif %>    pl.col(${old})<% if new ~ suffix != old %>.alias(${new ~ suffix})<% endif %>,\n<% endfor\
          \ %>    pl.exclude(${(named + columns|list)|unique(true)|list}),\n<% for pair in join_mapping %>    pl.col(${pair.left_col\
          \ if side == \"left\" else pair.right_col or pair.left_col}).alias(${\"_join_key_\" ~ loop.index}),\n<% endfor\
          \ %>)\n<% endfor %>_keys = [<% for pair in join_mapping %>${\"_join_key_\" ~ loop.index}<% if not loop.last\
          \ %>, <% endif %><% endfor %>]\n\\5 = <% if how == \"right\" %>_right.join(_left<% else %>_left.join(_right<%\
          \ endif %>, on=_keys, how=${{\"right\": \"left\", \"outer\": \"full\"}.get(how, how)}, coalesce=True).drop(_keys)\n"
    - advice: drop the right key under its name with _right
      sides: [flowframe, project, notebook]
      replace:
        (?m)^(\s*\.drop\(\[(?:<text>, )*'[^']+)'\]\): \1_right'])
    flows:
      known/join-outer-dropped-key-clash.yaml: [polars, flowframe, project, notebook]

- id: join-right-dropped-key-clash
  title: In a right join, a dropped right key takes the left column of the same name with it
  family: name-clashes
  releases: '>=0.13.0'
  silent: true
  reach: 0
  source: JoinHandlersMixin._handle_right_join_keys
  rules:
  - nodes: join
    when: {how: right, right_select: {is_key: true, keep: false, clashes: true}}
    undo: {edit: distinct-names}
    in_script:
    - advice: select and rename each input's columns as the node lists them, and join on copies of the keys
      sides: [polars]
      replace:
        ? (?s)\A(?=.*?(?:_join_\d+_left = (\w+)|= \(?(\w+)\.join\())(?=.*?(?:(?:df_right|_join_\d+_right) = (\w+)|\.join\(\s*(\w+))).*?(\w+)
          = \(?\w+\.join\(.*
        : "<% set taken = [] %><% for side, frame, listed, today, columns in [(\"left\", \"\\\\1\\\\2\", left_select.select,\
          \ resolved.left_select.select, types), (\"right\", \"\\\\3\\\\4\", right_select.select, resolved.right_select.select,\
          \ right_types)] %><% set rows = [] %><% for row in today if row.old_name in columns and row.keep %><% set own\
          \ = listed[today.index(row)] %><% set _ = rows.append((own.old_name, own.new_name or own.old_name, row.new_name\
          \ or row.old_name)) %><% endfor %><% set named = today|map(attribute=\"old_name\")|list %><% for name in columns\
          \ if name not in named %><% set _ = rows.append((name, name, name)) %><% endfor %>_${side|word} = ${frame|safe}.select(\n\
          <% for old, new, name in rows %><% set suffix = \"\" if side == \"left\" or name not in taken else \"_right\"\
          \ if name ~ \"_right\" not in taken else \"_right_right\" %><% if side == \"left\" %><% set _ = taken.append(name)\
          \ %><% endif %>    pl.col(${old})<% if new ~ suffix != old %>.alias(${new ~ suffix})<% endif %>,\n<% endfor\
          \ %>    pl.exclude(${(named + columns|list)|unique(true)|list}),\n<% for pair in join_mapping %>    pl.col(${pair.left_col\
          \ if side == \"left\" else pair.right_col or pair.left_col}).alias(${\"_join_key_\" ~ loop.index}),\n<% endfor\
          \ %>)\n<% endfor %>_keys = [<% for pair in join_mapping %>${\"_join_key_\" ~ loop.index}<% if not loop.last\
          \ %>, <% endif %><% endfor %>]\n\\5 = <% if how == \"right\" %>_right.join(_left<% else %>_left.join(_right<%\
          \ endif %>, on=_keys, how=${{\"right\": \"left\", \"outer\": \"full\"}.get(how, how)}, coalesce=True).drop(_keys)\n"
    - advice: drop the right key under its name with _right
      sides: [flowframe, project, notebook]
      replace:
        (?m)^(\s*\.drop\(\[(?:<text>, )*'[^']+)'\]\): \1_right'])
    flows:
      known/join-right-dropped-key-clash.yaml: [polars, flowframe, project, notebook]
  - nodes: join
    symptoms: [code-error/DuplicateError column with name already, code-error/DuplicateError column is duplicate]
    when: {how: right, left_select.new_name: set, right_select.keep: false}
    undo: {edit: distinct-names, suffixed: true}
    steer: false
    flows:
      known/join-right-dropped-key-clash-6a7b.yaml: [polars, flowframe, project, notebook]
      known/join-right-dropped-key-meets-suffix.yaml: [polars, flowframe, project, notebook]

- id: join-right-leaks-renamed-key
  title: A right join whose left key is renamed to a dropped column's name returns the export's helper column
  family: name-clashes
  releases: '>=0.23.2'
  silent: true
  reach: 3
  source: JoinHandlersMixin._handle_join_key_transformations
  rules:
  - nodes: join
    symptoms: mismatch/columns
    when: {how: right, left_select: {is_key: true, renamed: true}}
    undo: {edit: distinct-names}
    steer: false
    in_script:
    - advice: select and rename each input's columns as the node lists them, and join on copies of the keys
      sides: [polars]
      replace:
        ? (?s)\A(?=.*?(?:_join_\d+_left = (\w+)|= \(?(\w+)\.join\())(?=.*?(?:(?:df_right|_join_\d+_right) = (\w+)|\.join\(\s*(\w+))).*?(\w+)
          = \(?\w+\.join\(.*
        : "<% set taken = [] %><% for side, frame, listed, today, columns in [(\"left\", \"\\\\1\\\\2\", left_select.select,\
          \ resolved.left_select.select, types), (\"right\", \"\\\\3\\\\4\", right_select.select, resolved.right_select.select,\
          \ right_types)] %><% set rows = [] %><% for row in today if row.old_name in columns and row.keep %><% set own\
          \ = listed[today.index(row)] %><% set _ = rows.append((own.old_name, own.new_name or own.old_name, row.new_name\
          \ or row.old_name)) %><% endfor %><% set named = today|map(attribute=\"old_name\")|list %><% for name in columns\
          \ if name not in named %><% set _ = rows.append((name, name, name)) %><% endfor %>_${side|word} = ${frame|safe}.select(\n\
          <% for old, new, name in rows %><% set suffix = \"\" if side == \"left\" or name not in taken else \"_right\"\
          \ if name ~ \"_right\" not in taken else \"_right_right\" %><% if side == \"left\" %><% set _ = taken.append(name)\
          \ %><% endif %>    pl.col(${old})<% if new ~ suffix != old %>.alias(${new ~ suffix})<% endif %>,\n<% endfor\
          \ %>    pl.exclude(${(named + columns|list)|unique(true)|list}),\n<% for pair in join_mapping %>    pl.col(${pair.left_col\
          \ if side == \"left\" else pair.right_col or pair.left_col}).alias(${\"_join_key_\" ~ loop.index}),\n<% endfor\
          \ %>)\n<% endfor %>_keys = [<% for pair in join_mapping %>${\"_join_key_\" ~ loop.index}<% if not loop.last\
          \ %>, <% endif %><% endfor %>]\n\\5 = <% if how == \"right\" %>_right.join(_left<% else %>_left.join(_right<%\
          \ endif %>, on=_keys, how=${{\"right\": \"left\", \"outer\": \"full\"}.get(how, how)}, coalesce=True).drop(_keys)\n"
    - advice: take the __jk_ off the name of the helper column after the join
      sides: [flowframe, project, notebook]
      replace:
        (?s)\.alias\("__jk_([^"]+)"\).*?how="right".*?\): '\g<0>.rename({"__jk_\1": "\1"})'
    flows:
      known/join-right-leaks-renamed-key.yaml: [polars, flowframe, project, notebook]

- id: join-sees-closed-branch
  title: A join in the FlowFrame script clashes with the columns of a branch that a gate has closed
  family: gates-and-subflows
  releases: '>=0.23.3'
  source: JoinHandlersMixin._handle_join
  rules:
  - nodes: join
    symptoms: code-error/ValueError Select is not valid
    when: {how: [inner, left], right_select.new_name: set}
    undo: {edit: freeze, above: union, input: mispredicted}
    workaround: 'Split the flow above the node: write its input to a Parquet file, and read that.'
    flows:
      known/join-sees-closed-branch.yaml: [flowframe, project]

- id: join-stale-column
  title: A join that lists a column removed upstream is skipped over by the engine and fails in the export
  family: stale-settings
  releases: '>=0.13.0'
  reach: 18
  source: JoinHandlersMixin._apply_pre_join_transformations
  rules:
  - nodes: join
    undo: {edit: list-columns, which: stale}
    workaround: Open the node and save it again, so that it lists the columns of its input.
    in_script:
    - advice: pass strict=False to each drop and rename above the join
      sides: [polars]
      replace:
        (\.(?:drop|rename)\((?!<arguments>strict=)<arguments>)\): <% if types or "pivot" in above %>\1, strict=False)<%
          else %>\g<0><% endif %>
      always: true
    flows:
      known/join-stale-column.yaml: [polars, flowframe, project, notebook]

- id: join-unlisted-columns
  title: Columns missing from a join's select lists are handled by the engine but not by the export
  family: stale-settings
  releases: '>=0.13.0'
  silent: true
  reach: 5
  source: JoinHandlersMixin._handle_standard_join
  rules:
  - nodes: join
    when: {how: [inner, left, right, outer, full]}
    undo: {edit: list-columns, which: unlisted}
    workaround: Open the node and save it again, so that it lists the columns of its input.
    in_script:
    - advice: select and rename each input's columns as the node lists them, and join on copies of the keys
      sides: [polars]
      replace:
        ? (?s)\A(?=.*?(?:_join_\d+_left = (\w+)|= \(?(\w+)\.join\())(?=.*?(?:(?:df_right|_join_\d+_right) = (\w+)|\.join\(\s*(\w+))).*?(\w+)
          = \(?\w+\.join\(.*
        : "<% set taken = [] %><% for side, frame, listed, today, columns in [(\"left\", \"\\\\1\\\\2\", left_select.select,\
          \ resolved.left_select.select, types), (\"right\", \"\\\\3\\\\4\", right_select.select, resolved.right_select.select,\
          \ right_types)] %><% set rows = [] %><% for row in today if row.old_name in columns and row.keep %><% set own\
          \ = listed[today.index(row)] %><% set _ = rows.append((own.old_name, own.new_name or own.old_name, row.new_name\
          \ or row.old_name)) %><% endfor %><% set named = today|map(attribute=\"old_name\")|list %><% for name in columns\
          \ if name not in named %><% set _ = rows.append((name, name, name)) %><% endfor %>_${side|word} = ${frame|safe}.select(\n\
          <% for old, new, name in rows %><% set suffix = \"\" if side == \"left\" or name not in taken else \"_right\"\
          \ if name ~ \"_right\" not in taken else \"_right_right\" %><% if side == \"left\" %><% set _ = taken.append(name)\
          \ %><% endif %>    pl.col(${old})<% if new ~ suffix != old %>.alias(${new ~ suffix})<% endif %>,\n<% endfor\
          \ %>    pl.exclude(${(named + columns|list)|unique(true)|list}),\n<% for pair in join_mapping %>    pl.col(${pair.left_col\
          \ if side == \"left\" else pair.right_col or pair.left_col}).alias(${\"_join_key_\" ~ loop.index}),\n<% endfor\
          \ %>)\n<% endfor %>_keys = [<% for pair in join_mapping %>${\"_join_key_\" ~ loop.index}<% if not loop.last\
          \ %>, <% endif %><% endfor %>]\n\\5 = <% if how == \"right\" %>_right.join(_left<% else %>_left.join(_right<%\
          \ endif %>, on=_keys, how=${{\"right\": \"left\", \"outer\": \"full\"}.get(how, how)}, coalesce=True).drop(_keys)\n"
    - advice: copy the left key to a column of its own before a right join, and join on the copy
      sides: [flowframe, project, notebook]
      replace:
        (\w+)\.join\((\s*\w+,\s*)left_on=\[(<text>)\](?=<arguments>how=.right): \1.with_columns((pl if "pl" in globals()
          else ff).col(\3).alias("copy")).join(\2left_on=['copy']
    flows:
      known/join-unlisted-columns.yaml: [polars, flowframe, project, notebook]

- id: list-files-eager
  title: A file listing is an eager frame in the export, and the nodes below it fail
  family: eager-frames
  releases: '>=0.20.0'
  reach: 5
  source: ConnectorHandlersMixin._handle_list_files
  rules:
  - nodes: '*'
    symptoms: [code-error/AttributeError*, code-error/TypeError*, code-error/ValueError Failed to*]
    undo: {edit: freeze, above: list_files}
    steer: true
    workaround: 'Split the flow below the list_files node: write its result to a Parquet file, and read that.'
    in_script:
    - advice: put .lazy() after the .data of list_files
      sides: [polars]
      replace:
        (?m)^ +(\w+ = )?ff\.list_files\(<arguments>\)\.data$: \g<0>.lazy()
      scope: script
    flows:
      known/list-files-eager.yaml: [polars, flowframe, project, notebook]

- id: manual-input-categorical
  title: A manual input is exported without its Categorical, Enum or nested column types
  family: types
  releases: '>=0.12.2'
  silent: true
  reach: 0
  source: FlowGraphCodeConverter.get_manual_schema_input
  rules:
  - nodes: [manual_input, flow_input]
    undo: {edit: cast, types: [Categorical, Enum, List, Array, Struct]}
    flows:
      known/manual-input-categorical.yaml: [polars]
      known/manual-input-list.yaml: [polars]
      known/manual-input-struct.yaml: [polars]

- id: manual-input-name-parameter
  title: A parameter in a manual input's column name is filled in by the export and not by the engine
  family: parameters
  releases: '>=0.13.0'
  wrong_side: engine
  silent: true
  needs: odd-names
  reach: 0
  source: parameter_resolver.apply_parameters_in_place
  rules:
  - nodes: manual_input
    undo: {edit: plain-names, holding: reference}
    flows:
      known/manual-input-name-parameter.yaml: [polars, flowframe, project]

- id: ndjson-file-paths-ignored
  title: The engine ignores the file path column of an NDJSON file, and the export adds it
  family: settings
  releases: '>=0.20.0'
  wrong_side: engine
  silent: true
  reach: 3
  source: flowfile_core.funcs.create_from_path_ndjson
  rules:
  - nodes: read
    when: {file_type: ndjson}
    undo: {edit: set, setting: include_file_paths}
    workaround: Clear the name of the file path column, which the engine ignores.
    flows:
      known/ndjson-file-paths-ignored.yaml: [polars]

- id: newer-polars-cleansing-no-columns
  title: On Polars 2, cleansing that drops every column leaves another number of rows
  family: newer-polars
  releases: '>=0.23.3'
  polars: '>=2'
  silent: true
  source: FlowGraphCodeConverter._handle_data_cleansing
  rules:
  - nodes: data_cleansing
    symptoms: mismatch/rows
    when: {remove_null_columns: true}
    undo: {edit: fill}
    steer: false
    flows:
      known/schema-null-columns.yaml: [polars]

- id: newer-polars-csv-headerless
  title: On Polars 2 the script names the columns of a CSV file without a header otherwise
  family: newer-polars
  releases: '>=0.23.3'
  polars: '>=2'
  silent: true
  source: FlowGraphCodeConverter._handle_csv_read
  rules:
  - nodes: read
    symptoms: mismatch/columns
    when: {file_type: csv}
    undo: {edit: set, setting: has_headers}
    flows:
      known/csv-other-encoding-options.yaml: [polars]

- id: newer-polars-sink-to-source
  title: On Polars 2 the script cannot write a file that it also reads
  family: newer-polars
  releases: '>=0.23.3'
  polars: '>=2'
  source: FlowGraphCodeConverter._handle_output (sink_csv)
  rules:
  - nodes: output
    symptoms: code-error/InvalidOperationError cannot sink to because
    undo: {edit: set, setting: name, to: another.csv}
    steer: false
    flows:
      known/notebook-writes-in-another-order.yaml: [polars]

- id: newer-polars-sql-count
  title: COUNT in a SQL query gives Int64 on Polars 2, and UInt32 in the engine
  family: newer-polars
  releases: '>=0.23.3'
  polars: '>=2'
  silent: true
  source: FlowGraphCodeConverter._handle_sql_query
  rules:
  - nodes: sql_query
    symptoms: mismatch/types
    undo: {edit: text, pattern: '(?i)\bcount\s*\([^()]*\)(?!\s*over\b)', by: CAST(\g<0> AS BIGINT), called: COUNT, setting: sql_code}
    steer: false
    flows:
      known/newer-polars-sql-count.yaml: [polars]

- id: notebook-code-annotation
  title: A type annotation such as DataFrame in Polars code is not defined in the notebook
  family: user-code
  releases: '>=0.23.2'
  reach: 8
  source: render.render (dropped)
  rules:
  - nodes: polars_code
    symptoms: code-error/NameError name is not defined
    undo: {edit: text, holding: annotation, setting: polars_code}
    steer: false
    in_script:
    - advice: put from __future__ import annotations on the first line
      replace:
        \A: "from __future__ import annotations\n"
      scope: script
    flows:
      known/polars-code-function-shadows-variable.yaml: [notebook]

- id: notebook-description-parameter
  title: A text such as ${p} in a description, which names no parameter, fails in the notebook
  family: parameters
  releases: '>=0.23.2'
  reach: 0
  source: native._resolve_parameters_for_read
  rules:
  - nodes: '*'
    symptoms: code-error/NativeNodeError *references undeclared
    undo: {edit: strip, what: descriptions}
    steer: false
    workaround: Remove the descriptions.
    flows:
      known/notebook-description-parameter.yaml: [flowframe, project, notebook]
      known/notebook-description-parameter-aac8.yaml: [flowframe, project, notebook]

- id: notebook-flow-undefined
  title: The notebook of a flow with a parameter or a flow input uses the variable flow without defining it
  family: parameters
  releases: '>=0.23.2'
  reach: 153
  source: render.render (imports)
  rules:
  - nodes: '*'
    symptoms: code-error/NameError name is not defined
    undo: {edit: strip, what: parameters}
    steer: false
    in_script:
    - advice: add flow = ff.create_flow_graph() below the imports, and pass flow_graph=flow to each source
      replace:
        import flowfile as ff\n: \g<0>flow = ff.create_flow_graph()\n
        (ff\.(from_raw_data|read_database|scan_\w+|read_csv)\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*?),?\s*\): \1, flow_graph=flow)
      scope: script
    flows:
      known/notebook-flow-undefined.yaml: [notebook]
      known/broken-code-behind-closed-gate.yaml: [notebook]
      known/cleansing-column-parameter.yaml: [notebook]
      known/cleansing-trusts-predicted-types.yaml: [notebook]
      known/closed-union-keeps-schema-6f8e.yaml: [notebook]
      known/closed-union-keeps-schema-725f.yaml: [notebook]
      known/closed-union-keeps-schema.yaml: [notebook]
      known/custom-node-eager-result.yaml: [notebook]
      known/custom-node-ignores-gate.yaml: [notebook]
      known/deferred-eager-code.yaml: [notebook]
      known/filter-column-parameter.yaml: [notebook]
      known/filter-list-parameter.yaml: [notebook]
      known/filter-parameter-not-converted.yaml: [notebook]
      known/filter-typed-parameter.yaml: [notebook]
      known/final-gate-not-a-frame.yaml: [notebook]
      known/flowframe-boolean-parameter-in-text.yaml: [notebook]
      known/formula-parameter-in-column-name.yaml: [notebook]
      known/formula-text-parameter-unquoted.yaml: [notebook]
      known/formula-whole-parameter.yaml: [notebook]
      known/gate-list-parameter.yaml: [notebook]
      known/group-by-parameter-in-default-name.yaml: [notebook]
      known/join-column-parameter.yaml: [notebook]
      known/manual-input-name-parameter.yaml: [notebook]
      known/param-bool-filter-sample.yaml: [notebook]
      known/parameter-empty-number.yaml: [notebook]
      known/parameter-in-column-name-flowframe.yaml: [notebook]
      known/parameter-in-raw-text.yaml: [notebook]
      known/project-custom-node-below-gate.yaml: [notebook]
      known/query-parameter-left-as-text.yaml: [notebook]
      known/read-name-parameter.yaml: [notebook]
      known/schema-parameter-in-name.yaml: [notebook]
      known/select-column-parameter.yaml: [notebook]
      known/select-trusts-predicted-columns.yaml: [notebook]
      known/subflow-ignores-gate.yaml: [notebook]
      known/union-of-closed-branch-types.yaml: [notebook]
      known/union-reads-closed-branch.yaml: [notebook]
      known/union-selective-below-gate-8a10.yaml: [notebook]
      known/variable-overwrites-parameter.yaml: [notebook]
      known/writer-below-gate-never-runs.yaml: [notebook]
      regression/gate-closed-branch.yaml: [notebook]
      known/adjacent-parameters.yaml: [notebook]
      known/closed-union-keeps-schema-48f2.yaml: [notebook]
      known/subflow-parameter-not-coerced.yaml: [notebook]
      known/union-reads-closed-branch-80be.yaml: [notebook]
      known/schema-parameter-in-name-56c0.yaml: [notebook]
      known/union-selective-below-gate-fdce.yaml: [notebook]
      known/select-cast-is-strict-df1a.yaml: [notebook]
      known/filter-trusts-predicted-type-parameter.yaml: [notebook]
      known/push-read-name-parameter.yaml: [notebook]
      known/polars-code-parameter-unescaped.yaml: [notebook]
      known/polars-code-parameter-unescaped-silent.yaml: [notebook]
      known/select-trusts-predicted-order.yaml: [notebook]
      known/adjacent-parameters-underscore.yaml: [notebook]
      known/unique-lists-closed-branch.yaml: [notebook]
      known/select-trusts-predicted-order-code.yaml: [notebook]
      known/sql-boolean-parameter.yaml: [notebook]
      known/join-sees-closed-branch.yaml: [notebook]
      known/adjacent-parameters-column-order.yaml: [notebook]
      known/schema-parameter-in-code-above.yaml: [notebook]
      known/unknown-operator-behind-closed-gate.yaml: [notebook]
      known/closed-union-keeps-schema-6f0a.yaml: [notebook]
  - nodes: flow_input
    symptoms: code-error/NameError name is not defined
    undo: {edit: export, replace: {import flowfile as ff\n: \g<0>flow = ff.create_flow_graph()\n}}
    in_script:
    - advice: add flow = ff.create_flow_graph() below the imports
      scope: script
    flows:
      known/flow-input-falsy-sample.yaml: [notebook]
      known/flow-input-sample-not-serialisable.yaml: [notebook]
      known/variable-overwrites-parameter-2.yaml: [notebook]

- id: notebook-writes-in-another-order
  title: The notebook runs a flow's writers in another order than the engine, which shows where one overwrites a file
    that the flow reads
  family: composition
  releases: '>=0.23.2'
  silent: true
  reach: 0
  source: FlowGraphCodeConverter._convert_core (topological_order)
  rules:
  - nodes: output
    symptoms: [mismatch/rows, mismatch/values]
    when: {file_type: csv}
    undo: {edit: set, setting: name, to: another.csv}
    steer: false
    flows:
      known/notebook-writes-in-another-order.yaml: [notebook]

- id: output-appends-to-compressed-name
  title: The export fails on a CSV file whose name ends in .gz, which the engine appends plain text to or leaves as it
    is
  family: settings
  releases: '>=0.23.3'
  source: FlowGraphCodeConverter._handle_output
  rules:
  - nodes: output
    symptoms: code-error/InvalidOperationError*
    when: {write_mode: [append, create]}
    undo: {edit: text, pattern: \.(gz|zst|zlib)\Z, by: '', called: the ending of a compressed file, setting: name}
    steer: false
    flows:
      known/output-appends-to-compressed-name.yaml: [polars, flowframe, project, notebook]
      known/output-keeps-compressed-name.yaml: [polars, flowframe, project, notebook]

- id: output-field-config-ignored
  title: A node's output field configuration is not exported
  family: settings
  releases: '>=0.18.0'
  silent: true
  reach: 0
  source: FlowGraphCodeConverter._generate_node_code
  rules:
  - nodes: '*'
    undo: {edit: set, setting: output_field_config.enabled}
    flows:
      known/output-field-config-ignored.yaml: [polars, flowframe, project, notebook]
      known/schema-field-config.yaml: [polars, flowframe, project, notebook]
      known/output-field-config-ignored-cc37.yaml: [polars]
      known/select-cast-is-strict-1c04.yaml: [polars]
      known/output-field-config-ignored-trainer.yaml: [notebook]
  - nodes: '*'
    symptoms: match/column-order
    undo: {edit: set, setting: output_field_config.enabled}
    flows:
      known/cleansing-trusts-predicted-types-aa34.yaml: [flowframe, project, notebook]
  - nodes: apply_model
    symptoms: engine-error/Apply Model input is
    undo: {edit: strip, what: field-configs}
    steer: false
    flows:
      known/output-field-config-ignored-trainer.yaml: [flowframe, project]

- id: output-format-not-written
  title: IPC, NDJSON and Avro outputs are silently not written, and pushing the notebook back deletes them from the flow
  family: settings
  releases: '>=0.12.2'
  silent: true
  reach: 43
  source: FlowGraphCodeConverter._handle_output
  rules:
  - nodes: output
    undo: {edit: set, setting: file_type, from: [ipc, ndjson, avro], to: csv}
    in_script:
    - advice: write the file yourself, with collect() and then write_ipc, write_ndjson or write_avro
      replace:
        \A\w+\Z: "<% if write_mode == \"create\" %>import os\nif not os.path.exists($path):\n    <% endif %>\\g<0>.collect().write_${file_type|word}($path<%\
          \ if compression is defined and compression not in (none, \"uncompressed\") %>, compression=$compression<% if\
          \ file_type == \"ndjson\" %>, check_extension=False<% endif %><% endif %>)\n"
      always: true
    flows:
      known/output-format-not-written.yaml: [polars, flowframe, project, notebook, pushed]
      known/output-format-not-written-ipc.yaml: [polars, flowframe, project, notebook, pushed]
      known/output-format-not-written-avro.yaml: [polars, flowframe, project, notebook, pushed]
  - nodes: output
    symptoms: engine-error/*
    undo: {edit: set, setting: file_type, from: ndjson, to: parquet}
    steer: false
    flows:
      known/output-format-not-written-binary.yaml: [polars, flowframe, project, notebook]

- id: output-write-mode-ignored
  title: A CSV or Parquet output always overwrites, also when set to append or to leave an existing file alone
  family: settings
  releases: '>=0.12.2'
  silent: true
  reach: 10
  source: FlowGraphCodeConverter._handle_output
  source_on:
    flowframe: FlowGraphToFlowFrameConverter._handle_output
  rules:
  - nodes: output
    symptoms: mismatch/*
    when: {file_type: [csv, parquet]}
    undo: {edit: set, setting: write_mode, from: [append, create]}
    steer: false
    in_script:
    - advice: write only if the file does not exist (create), or to a file opened with "ab" (append)
      sides: [polars]
      replace:
        (?m)^(\w+\.sink_csv\(\n) +(<text>),\n(.*\n)\): "<% if write_mode == \"create\" %>import os\nif not os.path.exists(\\\
          2):\n    \\1        \\2,\n    \\3    )<% elif write_mode == \"append\" %>with open(\\2, \"ab\") as appended_file:\n\
          \    \\1        appended_file,\n    \\3    )<% else %>\\g<0><% endif %>"
        (?m)^\w+\.sink_parquet\((<text>)\): "<% if write_mode == \"create\" %>import os\nif not os.path.exists(\\1):\n\
          \    \\g<0><% else %>\\g<0><% endif %>"
      always: true
    flows:
      known/output-write-mode-ignored.yaml: [polars, flowframe, project, notebook]
  - nodes: output
    symptoms: code-error/ComputeError datatype binary cannot be
    when: {write_mode: create}
    undo: {edit: set, setting: file_type, from: csv, to: ipc}
    steer: false
    flows:
      known/output-write-mode-ignored-749b.yaml: [polars, flowframe, project, notebook]

- id: parameter-empty-number
  title: A number parameter without a default is exported with the default ""
  family: parameters
  releases: '>=0.13.0'
  reach: 0
  source: param_codegen.parameter_default_repr
  rules:
  - nodes: '*'
    undo: {edit: inline, blank: true}
    flows:
      known/parameter-empty-number.yaml: [flowframe, project]

- id: parameter-in-column-name-flowframe
  title: FlowFrame rejects a select below a column that is named through a parameter
  family: parameters
  releases: '>=0.22.0'
  reach: 0
  source: FlowGraphCodeConverter._input_column_names
  rules:
  - nodes: '*'
    symptoms: code-error/NativeNodeError Flow parameters*
    undo: {edit: inline, above: true}
    steer: false
    workaround: Write the values out in place of the parameters in the nodes above it.
    flows:
      known/parameter-in-column-name-flowframe.yaml: [flowframe, project]

- id: parameter-in-raw-text
  title: A parameter inside a raw, formatted or triple-quoted text of Polars code is not filled in
  family: parameters
  releases: '>=0.12.2'
  silent: true
  reach: 0
  source: param_codegen._rewrite_string_token
  rules:
  - nodes: polars_code
    undo: {edit: inline, setting: polars_code}
    steer: false
    workaround: Write the value out in place of the parameter.
    flows:
      known/parameter-in-raw-text.yaml: [polars]
      known/schema-parameter-in-code-above.yaml: [polars]

- id: parameter-name-not-checked
  title: A parameter becomes an argument unchecked, even if it is named after a keyword, a module or a builtin
  family: name-clashes
  releases: '>=0.13.0'
  needs: odd-names
  reach: 0
  source: param_codegen.codegen_parameters
  rules:
  - nodes: '*'
    undo: {edit: plain-variables, of: parameter, reserved: true, pattern: pl|ff|datetime}
    workaround: Give the parameter another name.
    flows:
      known/parameter-name-not-checked.yaml: [polars, flowframe, project, notebook]
      known/param-keyword-name-sample.yaml: [polars, flowframe, project, notebook]

- id: pivot-below-deferred-node
  title: A pivot or a first-row rename below a subflow or a gate looks at a frame that has no rows yet
  family: gates-and-subflows
  releases: '>=0.22.0'
  reach: 0
  source: FlowFrame.pivot
  rules:
  - nodes: [pivot, dynamic_rename]
    symptoms: [code-error/ValueError Failed to fetch*, code-error/ValueError Dynamic rename*, mismatch/columns]
    undo: {edit: freeze, above: [gate, run_flow]}
    flows:
      known/pivot-below-deferred-node.yaml: [flowframe, notebook]

- id: pivot-column-called-vals
  title: A pivot column or index called "vals", or like its aggregation, makes the engine fail
  family: name-clashes
  releases: '>=0.12.2'
  wrong_side: engine
  needs: odd-names
  reach: 0
  source: PivotInput.get_values_expr
  rules:
  - nodes: pivot
    undo: {edit: plain-names, pattern: \A(vals|sum|min|max|first|last|count|n_unique|mean|median|concat|len)\Z, called: '"vals"
        or the name of an aggregation'}
    flows:
      known/pivot-column-called-vals.yaml: [polars]

- id: pivot-column-in-index
  title: A pivot whose pivot column is also an index column fails in the engine, and runs in the Polars script
  family: name-clashes
  releases: '>=0.23.2'
  wrong_side: engine
  reach: 0
  source: FlowDataEngine.do_pivot
  rules:
  - nodes: pivot
    symptoms: engine-error/keys contained duplicate output
    undo: {edit: set, setting: index_columns, to: []}
    steer: false
    flows:
      known/pivot-column-in-index.yaml: [polars]

- id: pivot-column-order
  title: The engine sorts a pivot's new columns, and the Polars script leaves them in the order of the rows
  family: column-order
  releases: '>=0.23.2'
  reach: 5
  source: TransformHandlersMixin._handle_pivot
  rules:
  - nodes: pivot
    symptoms: match/column-order
    undo: {edit: export, replace: {'\.collect\(\)(?=\s*\.(pivot|with_columns\(pl\.lit\(1\)\.alias\("_temp_index_))': '.collect().sort($pivot_column,
          maintain_order=True)'}}
    in_script:
    - advice: sort the frame by the pivot column first
      always: true
    flows:
      known/pivot-column-order.yaml: [polars]

- id: pivot-computes-unused-column
  title: The engine's pivot fails on a column above it that it does not need, and that the Polars script never computes
  family: composition
  releases: '>=0.23.3'
  wrong_side: engine
  source: FlowDataEngine.do_pivot
  rules:
  - nodes: pivot
    symptoms: engine-error/Failed to fetch unique
    undo: {edit: freeze, input: mispredicted}
    workaround: 'Split the flow above the node: write its input to a Parquet file, and read that.'
    flows:
      known/pivot-computes-unused-column.yaml: [polars]

- id: pivot-count-includes-nulls
  title: A pivot is exported with the aggregation "count", which counts nulls, is deprecated, and is gone from Polars
    2
  family: edge-values
  releases: '>=0.12.2'
  silent: true
  reach: 15
  source: TransformHandlersMixin._handle_pivot
  rules:
  - nodes: pivot
    symptoms: mismatch/values
    when: {aggregations: count}
    undo: {edit: fill, setting: value_col}
    in_script:
    - advice: write aggregate_function=pl.element().count()
      replace:
        aggregate_function=.count.: aggregate_function=pl.element().count()
      always: true
    flows:
      known/pivot-count-includes-nulls.yaml: [polars]
      known/pivot-count-includes-nulls-sample.yaml: [polars]
  - nodes: pivot
    symptoms: [deprecated/aggregate_function*, code-error/ValueError use of should be]
    when: {aggregations: count}
    undo: {edit: export, replace: {aggregate_function=.count.: aggregate_function=pl.element().count()}}
    in_script:
    - advice: write aggregate_function=pl.element().count()
    flows:
      known/deprecated-pivot-count.yaml: [polars]

- id: pivot-empty-input
  title: A pivot of no rows makes the engine fail
  family: edge-values
  releases: '>=0.12.2'
  wrong_side: engine
  reach: 13
  source: subprocess_operations.fetch_unique_values
  rules:
  - nodes: pivot
    symptoms: engine-error/Failed to fetch*
    undo: {edit: rows, at_least: 1}
    flows:
      known/pivot-empty-input.yaml: [polars]

- id: pivot-keys-with-one-name
  title: Pivot keys that print alike are merged by the engine and make the Polars script fail
  family: types
  releases: '>=0.12.2'
  wrong_side: engine
  reach: 0
  source: FlowDataEngine.do_pivot
  rules:
  - nodes: pivot
    symptoms: code-error/DuplicateError column with*
    undo: {edit: cast, types: Time, setting: pivot_column}
    flows:
      known/pivot-keys-with-one-name.yaml: [polars]

- id: pivot-name-unescaped
  title: A pivot's column names are pasted into the FlowFrame script unescaped
  family: unescaped-text
  releases: '>=0.12.2'
  needs: odd-names
  reach: 0
  source: FlowGraphToFlowFrameConverter._handle_pivot
  rules:
  - nodes: pivot
    undo: {edit: plain-names, holding: [quote, apostrophe, backslash, control]}
    flows:
      known/pivot-name-unescaped.yaml: [flowframe, project, notebook]

- id: pivot-no-aggregation
  title: A pivot without an aggregation makes the engine fail, and is exported with "first"
  family: unfinished-settings
  releases: '>=0.12.2'
  wrong_side: engine
  reach: 0
  source: FlowDataEngine.do_pivot
  rules:
  - nodes: pivot
    symptoms: engine-error/expected at least expression
    undo: {edit: set, setting: aggregations, from: [[]], to: [sum]}
    flows:
      known/pivot-no-aggregation.yaml: [polars, flowframe, project, notebook]

- id: pivot-null-key
  title: A null in the pivot column makes the engine fail
  family: edge-values
  releases: '>=0.12.2'
  wrong_side: engine
  reach: 3
  source: FlowDataEngine.do_pivot
  rules:
  - nodes: pivot
    symptoms: engine-error/is not an instance*
    undo: {edit: fill, setting: pivot_column}
    flows:
      known/pivot-null-key.yaml: [polars]
      known/pivot-null-key-sample.yaml: [polars]

- id: pivot-second-aggregation-dropped
  title: Only a pivot's first aggregation is exported
  family: settings
  releases: '>=0.12.2'
  silent: true
  reach: 10
  source: TransformHandlersMixin._handle_pivot
  source_on:
    flowframe: FlowGraphToFlowFrameConverter._handle_pivot
  rules:
  - nodes: pivot
    symptoms: mismatch/columns
    undo: {edit: keep-first, setting: aggregations}
    in_script:
    - advice: aggregate the cells of each key with every aggregation, and name each new column after both
      sides: [polars]
      replace:
        (?s)\A(\w+) = \(?(\w+)\.collect\(\).*\)\.lazy\(\): "_pivot_columns = []\nfor _pivot_key in \\2.select(pl.col($pivot_column).unique().sort().cast(pl.String)).collect().to_series():\n\
          \    _pivot_cells = pl.col($value_col).filter(pl.col($pivot_column).cast(pl.String) == _pivot_key)\n<% for name\
          \ in aggregations %>    _pivot_columns.append(<% if name in (\"n_unique\", \"concat\") %>pl.when(_pivot_cells.len()\
          \ > 0).then(_pivot_cells.<% if name == \"concat\" %>cast(pl.String).str.join(\",\")<% else %>n_unique()<% endif\
          \ %>)<% else %>_pivot_cells.${name|word}()<% endif %>.alias(_pivot_key + ${\"_\" + name}))\n<% endfor %>\\1\
          \ = \\2.<% if index_columns %>group_by($index_columns).agg(_pivot_columns)<% else %>collect().select(_pivot_columns).lazy()<%\
          \ endif %>"
    - advice: make one pivot for each aggregation, add _ and its name to the new columns, and join the pivots on the index
      sides: [flowframe, project, notebook]
      replace:
        (?s)\A(\w+) = (\w+\.pivot\(.*aggregate_function=)<text>(\s*\)): "<% for name in aggregations %>\\1_part = \\2${name}\\\
          3\n\\1_part = \\1_part.rename({name: name + ${\"_\" + name} for name in \\1_part.columns if name not in $index_columns})\n\
          \\1 = <% if loop.first %>\\1_part<% else %>\\1.join(\\1_part, on=$index_columns)<% endif %>\n<% endfor %>"
    flows:
      known/pivot-second-aggregation-dropped.yaml: [polars, flowframe, project, notebook]
  - nodes: pivot
    symptoms: engine-error/column with name has
    undo: {edit: keep-first, setting: aggregations}
    steer: false
    flows:
      known/pivot-aggregation-twice.yaml: [polars, flowframe, project, notebook]

- id: pivot-stops-at-200-keys
  title: The engine keeps only the first 200 keys of a pivot, and the Polars script keeps them all
  family: edge-values
  releases: '>=0.12.2'
  wrong_side: engine
  silent: true
  reach: 0
  source: FlowDataEngine.do_pivot
  rules:
  - nodes: pivot
    symptoms: mismatch/columns
    undo: {edit: rows, at_most: 200}
    flows:
      known/pivot-stops-at-200-keys.yaml: [polars]

- id: pivot-temp-index-clash
  title: A pivot without index columns overwrites a column called _temp_index_ or __temp__
  family: name-clashes
  releases: '>=0.12.2'
  silent: true
  needs: odd-names
  reach: 0
  source: TransformHandlersMixin._handle_pivot_no_index
  source_on:
    flowframe: FlowGraphToFlowFrameConverter._handle_pivot_no_index
  rules:
  - nodes: pivot
    undo: {edit: plain-names, pattern: \A(_temp_index_|__temp__)\Z, called: _temp_index_ or __temp__, unnamed: true}
    flows:
      known/pivot-temp-index-clash.yaml: [polars, flowframe, project, notebook]

- id: pivot-uint128-from-parquet
  title: Polars panics on the engine's search for the keys of a pivot, where they are UInt128 values from a Parquet file
  family: types
  releases: '>=0.23.2'
  wrong_side: engine
  reach: 0
  source: FlowDataEngine.do_pivot (fetch_unique_values)
  rules:
  - nodes: pivot
    symptoms: engine-error/PanicException*
    undo: {edit: cast, types: UInt128, setting: pivot_column}
    steer: false
    flows:
      known/pivot-uint128-from-parquet.yaml: [polars]

- id: pivot-unknown-aggregation
  title: The aggregations "n_unique" and "concat" are passed to a pivot call that has neither
  family: settings
  releases: '>=0.12.2'
  reach: 18
  source: TransformHandlersMixin._handle_pivot
  source_on:
    flowframe: FlowFrame.pivot (valid_aggs)
  rules:
  - nodes: pivot
    symptoms: [code-error/ValueError invalid input*, code-error/ValueError Invalid*]
    undo: {edit: set, setting: aggregations, from: [n_unique, concat, std, var], to: first}
    in_script:
    - advice: write the aggregation as an expression, as in aggregate_function=pl.element().n_unique()
      sides: [polars]
      replace:
        aggregate_function=["'](n_unique|concat|std|var)["']: aggregate_function=<% if aggregations[0] in ("n_unique",
          "concat") %>pl.when(pl.element().len() > 0).then(pl.element().<% if aggregations[0] == "concat" %>cast(pl.String).str.join(",")<%
          else %>n_unique()<% endif %>)<% else %>pl.element().${aggregations[0]|word}()<% endif %>
    flows:
      known/pivot-unknown-aggregation.yaml: [polars, flowframe, project, notebook]

- id: polars-code-blank-line-in-text
  title: Blank lines and indentation inside a multi-line text are treated differently by the engine and the export
  family: user-code
  releases: '>=0.12.2'
  wrong_side: engine
  silent: true
  reach: 5
  source: polars_code_parser.remove_comments_and_docstrings
  rules:
  - nodes: polars_code
    symptoms: mismatch/*
    undo: {edit: text, pattern: \n\s*\n, by: \n, called: a blank line, setting: polars_code}
    steer: false
    flows:
      known/polars-code-blank-line-in-text.yaml: [polars]
  - nodes: polars_code
    symptoms: mismatch/*
    undo: {edit: text, holding: long-text, setting: polars_code}
    flows:
      known/polars-code-text-reindented.yaml: [polars]

- id: polars-code-eager-result
  title: Polars code that returns a DataFrame stays eager in the export, and the nodes below it fail
  family: eager-frames
  releases: '>=0.12.2'
  reach: 3
  source: FlowGraphCodeConverter._handle_polars_code
  source_on:
    flowframe: FlowGraphToFlowFrameConverter._handle_polars_code
  rules:
  - nodes: '*'
    symptoms: [code-error/AttributeError*, code-error/TypeError*, code-error/ValueError*, code-error/NativeNodeError Could
        not build the]
    undo: {edit: freeze, above: polars_code}
    workaround: 'Split the flow below the polars_code node: write its result to a Parquet file, and read that.'
    flows:
      known/polars-code-eager-result.yaml: [polars, flowframe, project, notebook]
      known/polars-code-eager-result-d195.yaml: [polars, flowframe, project]

- id: polars-code-function-shadows-variable
  title: A Polars code function named like a generated variable replaces it
  family: name-clashes
  releases: '>=0.23.0'
  needs: odd-names
  reach: 5
  source: FlowGraphCodeConverter._handle_polars_code
  source_on:
    flowframe: FlowGraphToFlowFrameConverter._handle_polars_code
  rules:
  - nodes: '*'
    undo: {edit: plain-variables, of: function}
    steer: false
    workaround: Give the function another name.
    flows:
      known/polars-code-function-shadows-variable.yaml: [polars, flowframe, project]

- id: polars-code-input-order
  title: Polars code with more than ten inputs gets them in alphabetical order in the export, the eleventh before the
    third
  family: user-code
  releases: '>=0.23.2'
  silent: true
  reach: 0
  source: FlowGraphCodeConverter._handle_polars_code (sorted)
  source_on:
    flowframe: FlowGraphToFlowFrameConverter._handle_polars_code (sorted)
  rules:
  - nodes: polars_code
    symptoms: [mismatch/order, mismatch/values]
    undo: {edit: disconnect, at_most: 10}
    steer: false
    flows:
      known/polars-code-input-order.yaml: [polars, flowframe, project, notebook]
      known/polars-code-input-order-4cc1.yaml: [polars, flowframe, project, notebook]

- id: polars-code-multiline-text-indent
  title: A multi-line text in Polars code breaks the indentation of the FlowFrame script
  family: user-code
  releases: '>=0.22.0'
  reach: 8
  source: code_generator.snippet_function_lines
  rules:
  - nodes: polars_code
    symptoms: code-error/IndentationError
    undo: {edit: text, pattern: '(?<=\()\n\s*|\n\s*(?=[.)])', by: '', called: a line break inside parentheses, setting: polars_code}
    steer: false
    in_script:
    - advice: put a closing parenthesis that starts a line at the end of the line above
      replace:
        \n(?=\)): ''
    flows:
      known/polars-code-multiline-text-indent.yaml: [flowframe, project]
      known/reference-not-checked-d151.yaml: [flowframe, project]
  - nodes: polars_code
    symptoms: [code-error/IndentationError, mismatch/*]
    undo: {edit: text, pattern: '(?s)(''''''|\"\"\")[^''\"]*\n.*?\1', by: '''a''', called: a text of several lines, setting: polars_code}
    flows:
      known/polars-code-blank-line-in-text.yaml: [flowframe, project]

- id: polars-code-other-variable
  title: The export accepts Polars code that never assigns output_df, and the engine does not
  family: user-code
  releases: '>=0.22.0'
  reach: 0
  source: code_generator._polars_code_function_body
  rules:
  - nodes: polars_code
    symptoms: engine-error/name is not*
    undo: {edit: text, pattern: '(?ms)\A(?!.*^\s*(output_df\b|return\b|def ))(.*^(\w+) = .*)\Z', by: \2\noutput_df = \3,
      called: no assignment to output_df, setting: polars_code}
    flows:
      known/polars-code-other-variable.yaml: [polars]

- id: polars-code-parameter-unescaped
  title: A quote or a backslash in a parameter of Polars code is pasted into the FlowFrame script's code unescaped
  family: parameters
  releases: '>=0.23.3'
  silent: true
  source: FlowGraphToFlowFrameConverter._handle_polars_code
  rules:
  - nodes: polars_code
    symptoms: [code-error/NativeNodeError*Invalid Python*, mismatch/values]
    undo: {edit: inline, setting: polars_code}
    steer: false
    workaround: Write the value out in place of the parameter.
    flows:
      known/polars-code-parameter-unescaped.yaml: [flowframe, project]
      known/polars-code-parameter-unescaped-silent.yaml: [flowframe, project]

- id: project-custom-node-below-gate
  title: In the project a custom node leaves a node that is not set up, so a gate below it cannot run
  family: gates-and-subflows
  releases: '>=0.22.0'
  reach: 0
  source: FlowGraphToFlowFrameConverter._normalize_custom_output
  rules:
  - nodes: '*'
    symptoms: code-error/NativeNodeError Running the*
    undo: {edit: freeze, above: custom_node}
    workaround: 'Split the flow below the custom_node node: write its result to a Parquet file, and read that.'
    flows:
      known/project-custom-node-below-gate.yaml: [project]

- id: project-custom-node-eager-result
  title: The project copies a custom node's eager result into a manual input, which cannot hold every type
  family: eager-frames
  releases: '>=0.13.0'
  reach: 0
  source: FlowFrame.__new__
  rules:
  - nodes: custom_node
    symptoms: code-error/Exception Value is not serializable
    undo: {edit: cast, types: [Binary, Decimal, Duration, Time]}
    steer: false
    flows:
      known/project-custom-node-eager-result.yaml: [project]

- id: push-join-on-unread-file
  title: A join below an IPC stream file, whose columns a push does not probe, is rebuilt wrongly when its cell is edited
  family: predicted-schema
  releases: '>=0.23.3'
  wrong_side: engine
  silent: true
  source: native._canvas_probe
  rules:
  - nodes: join
    symptoms: mismatch/columns
    when: {how: [inner, left, full], right_select.keep: false}
    undo: {edit: freeze, above: read}
    workaround: 'Split the flow above the node: write its input to a Parquet file, and read that.'
    flows:
      known/push-join-on-unread-file.yaml: [touched]
  - nodes: join
    symptoms: code-error/unable to find column
    when: {how: [right, outer]}
    undo: {edit: freeze, above: read}
    workaround: 'Split the flow above the node: write its input to a Parquet file, and read that.'
    flows:
      known/push-join-on-unread-file-4c5a.yaml: [touched]

- id: pushed-formula-loses-input
  title: Pushing an unedited notebook rewires the nodes below a node with several formulas, and skips one of them
  family: composition
  releases: '>=0.23.3'
  wrong_side: engine
  silent: true
  source: reconcile.reconcile
  rules:
  - nodes: formula
    symptoms: mismatch/columns
    undo: {edit: freeze, above: formula}
    flows:
      known/pushed-formula-loses-input.yaml: [pushed]

- id: pushed-union-below-union
  title: Pushing an unedited notebook rewires a union below a union of one input, which then gets those rows twice
  family: composition
  releases: '>=0.23.2'
  wrong_side: engine
  silent: true
  source: reconcile._diff_main
  rules:
  - nodes: union
    symptoms: [mismatch/rows, mismatch/values]
    undo: {edit: freeze, above: union}
    flows:
      known/pushed-union-below-union.yaml: [pushed]

- id: query-parameter-left-as-text
  title: A parameter in a database query stays in the script as the text ${name}
  family: parameters
  releases: '>=0.12.2'
  silent: true
  reach: 0
  source: ConnectorHandlersMixin._handle_database_reader
  rules:
  - nodes: database_reader
    undo: {edit: inline, setting: query}
    workaround: Write the value out in place of the parameter.
    flows:
      known/query-parameter-left-as-text.yaml: [polars, flowframe, project]

- id: random-split-single-output
  title: A random split with one output is exported as a tuple that nothing unpacks
  family: composition
  releases: '>=0.12.2'
  reach: 8
  source: FlowGraphToFlowFrameConverter._handle_random_split
  rules:
  - nodes: random_split
    symptoms: code-error/AttributeError object has no*
    when: {percentage: 100}
    undo: {edit: export, replace: {'\.random_split\(\{"[^"]*": 100(\.0)?\}[^)]*\)': '\g<0>[0]'}}
    steer: true
    in_script:
    - advice: put [0] after the call of random_split
    flows:
      known/random-split-single-output.yaml: [flowframe, project, notebook]

- id: read-name-parameter
  title: A parameter in a file's name is joined to the path before it is resolved
  family: parameters
  releases: '>=0.20.0'
  reach: 0
  source: flowfile_core.ReceivedTable.set_absolute_filepath
  rules:
  - nodes: read
    symptoms: [code-error/OSError*, code-error/FileNotFound*, code-error/NotADirectory*, code-error/]
    undo: {edit: inline, setting: [name, path]}
    steer: false
    workaround: Write the value out in place of the parameter.
    flows:
      known/read-name-parameter.yaml: [polars, flowframe, project]
      known/push-read-name-parameter.yaml: [polars, flowframe, project, touched]

- id: read-path-taken-for-glob
  title: A file name with brackets is taken for a pattern
  family: unescaped-text
  releases: '>=0.17.0'
  wrong_side: engine
  needs: odd-names
  reach: 0
  source: FlowDataEngine.create_from_path
  rules:
  - nodes: read
    undo: {edit: text, holding: bracket, setting: [path, name]}
    flows:
      known/read-path-taken-for-glob.yaml: [flowframe, project, notebook]

- id: record-id-cast-to-predicted-type
  title: A record id is predicted as UInt64 though it is UInt32, and later nodes cast it on one side only
  family: predicted-schema
  releases: '>=0.22.0'
  wrong_side: engine
  silent: true
  reach: 0
  source: FlowDataEngine.add_record_id
  rules:
  - nodes: [select, join, cross_join, fuzzy_match]
    symptoms: [mismatch/types, code-error/SchemaError*, engine-error/datatypes*]
    undo: {edit: freeze, above: record_id, input: mispredicted}
    workaround: 'Split the flow below the record_id node: write its result to a Parquet file, and read that.'
    flows:
      known/record-id-cast-to-predicted-type.yaml: [polars]
      known/record-id-cast-to-predicted-type-2.yaml: [flowframe, project, notebook]
  - nodes: program
    symptoms: mismatch/types
    undo: {edit: call, name: with_row_index}
    flows:
      known/record-id-cast-to-predicted-type-9271.yaml: [api]
  - nodes: record_id
    symptoms: mismatch/types
    undo: {edit: export, replace: {\AUInt64\Z: UInt32}}
    flows:
      known/schema-record-id.yaml: [schema]

- id: record-id-negative-offset
  title: A grouped record id with a negative offset is Int64 in the engine and UInt32 in the Polars script
  family: settings
  releases: '>=0.23.3'
  silent: true
  source: TransformHandlersMixin._handle_record_id
  rules:
  - nodes: record_id
    symptoms: mismatch/types
    undo: {edit: set, setting: offset, from: [-1, -3]}
    steer: false
    flows:
      known/record-id-negative-offset.yaml: [polars]

- id: record-id-overwrites
  title: A grouped record id that is named like a column fails in the engine, and replaces the column in the Polars script
  family: name-clashes
  releases: '>=0.23.2'
  wrong_side: engine
  reach: 0
  source: FlowDataEngine.add_record_id
  rules:
  - nodes: record_id
    symptoms: engine-error/projections contained duplicate output
    when: {output_column_name: set}
    undo: {edit: distinct-names}
    steer: false
    flows:
      known/record-id-overwrites.yaml: [polars]

- id: reference-not-checked
  title: A node reference becomes a variable unchecked, even if it is a keyword, a module or another node's variable
  family: name-clashes
  releases: '>=0.12.2'
  silent: true
  needs: odd-names
  reach: 0
  source: NodeBase.validate_node_reference
  rules:
  - nodes: '*'
    undo: {edit: plain-variables, of: reference}
    steer: false
    workaround: Give the reference another name.
    flows:
      known/reference-not-checked.yaml: [polars, flowframe, project]
      known/reference-not-checked-d151.yaml: [notebook, pushed]
  - nodes: '*'
    undo: {edit: plain-variables, of: reference, reserved: true, pattern: 'pl|ff|datetime|flow|df(_\w+)?'}
    workaround: Give the reference another name.
    flows:
      known/reference-not-checked-d63d.yaml: [flowframe, project, notebook]
      known/reference-not-checked.yaml: [notebook]

- id: remote-create-raises
  title: Flowfile's worker fails on an output that is set to create a file which exists; the local engine skips it, and
    the export overwrites it
  family: settings
  releases: '>=0.23.3'
  wrong_side: engine
  reach: 0
  source: flowfile_worker.funcs.write_output (exists)
  rules:
  - nodes: output
    symptoms: engine-error/Exception File already exists
    undo: {edit: set, setting: write_mode, from: create, to: overwrite}
    steer: false
    flows:
      known/remote-create-raises.yaml: [polars, flowframe, project, notebook]

- id: rest-reader-saved-fields
  title: The engine adds those saved fields of a REST reader that the response lacks, and the exports do not
  family: stale-settings
  releases: '>=0.23.3'
  silent: true
  needs: stale-settings
  source: ConnectorHandlersMixin._handle_rest_api_reader
  rules:
  - nodes: rest_api_reader
    symptoms: mismatch/columns
    undo: {edit: set, setting: fields, to: []}
    steer: false
    flows:
      known/rest-reader-saved-fields.yaml: [polars, flowframe, project, notebook]

- id: right-join-column-order
  title: A right join is exported with its columns in another order than the engine's
  family: column-order
  releases: '>=0.23.2'
  reach: 10
  source: JoinHandlersMixin._handle_standard_join
  rules:
  - nodes: join
    symptoms: match/column-order
    undo: {edit: set, setting: how, from: right, to: inner}
    flows:
      known/flowframe-name-through-formula.yaml: [polars]
      regression/right-join.yaml: [polars, flowframe, project, notebook]
      known/flowframe-dunder-join-key.yaml: [polars]
      known/push-join-on-unread-file-4c5a.yaml: [polars, flowframe, project, notebook]

- id: saved-nan-becomes-null
  title: Saving a flow turns NaN and the infinities in a manual input into null
  family: edge-values
  releases: '>=0.23.2'
  wrong_side: engine
  silent: true
  source: persistence._save_flow (model_dump)
  rules:
  - nodes: [manual_input, flow_input]
    symptoms: mismatch/values
    undo: {edit: fill, cells: nan}
    flows:
      known/saved-nan-becomes-null.yaml: [saved]

- id: saved-select-position
  title: Saving a flow drops the position of a select's column
  family: column-order
  releases: '>=0.23.2'
  wrong_side: engine
  source: SelectInput.to_yaml_dict
  rules:
  - nodes: select
    symptoms: match/column-order
    undo: {edit: set, setting: position}
    flows:
      known/select-position-column-order.yaml: [saved]
  - nodes: [output, database_writer, catalog_writer, cloud_storage_writer]
    symptoms: mismatch/column-order
    undo: {edit: freeze, above: select}
    flows:
      known/saved-select-position-written.yaml: [saved]

- id: schema-aggregate-types
  title: The types of a group by's aggregates are predicted from a table that Polars does not follow
  family: predicted-schema
  releases: '>=0.12.2'
  wrong_side: engine
  source: transform_schema.get_func_type_mapping
  rules:
  - nodes: group_by
    symptoms: mismatch/types
    undo: {edit: set, setting: agg, from: [count, n_unique, sum, mean, median, std, var, concat, implode], to: first}
    flows:
      known/schema-aggregate-types.yaml: [schema]
      known/schema-aggregate-list.yaml: [schema]

- id: schema-apply-model-overwrites
  title: A prediction that overwrites a column is predicted as a second column of that name
  family: predicted-schema
  releases: '>=0.23.2'
  wrong_side: engine
  source: MlBuildersMixin.add_apply_model
  rules:
  - nodes: apply_model
    symptoms: mismatch/columns
    undo: {edit: set, setting: output_column, to: new_prediction}
    steer: false
    flows:
      known/schema-apply-model-overwrites-default.yaml: [schema]
      known/schema-apply-model-overwrites.yaml: [schema]

- id: schema-cloud-folder-header
  title: The schema of a folder of CSV files in a bucket is predicted as if they had a header and commas
  family: predicted-schema
  releases: '>=0.23.2'
  wrong_side: engine
  source: CloudStorageBuildersMixin.add_cloud_storage_reader
  rules:
  - nodes: cloud_storage_reader
    symptoms: mismatch/columns
    when: {file_format: csv, scan_mode: directory}
    undo: {edit: set, setting: csv_has_header}
    steer: false
    flows:
      known/schema-cloud-folder-header.yaml: [schema]
  - nodes: cloud_storage_reader
    symptoms: mismatch/columns
    when: {file_format: csv, scan_mode: directory}
    undo: {edit: set, setting: csv_delimiter}
    steer: false
    flows:
      known/schema-cloud-folder-delimiter.yaml: [schema]

- id: schema-directory-first-file
  title: A folder's schema is predicted from its first file alone
  family: predicted-schema
  releases: '>=0.17.0'
  wrong_side: engine
  source: io.get_directory_schema_callback
  rules:
  - nodes: read
    symptoms: mismatch/types
    when: {file_type: csv, scan_mode: directory}
    undo: {edit: first-file}
    steer: false
    flows:
      known/schema-directory-first-file.yaml: [schema]
      known/schema-directory-first-file-pattern.yaml: [schema]

- id: schema-excel-headerless
  title: The columns of an Excel sheet without a header are predicted from 0 and read from 1
  family: predicted-schema
  releases: '>=0.12.2'
  wrong_side: engine
  source: read_excel_tables.get_open_xlsx_datatypes
  rules:
  - nodes: read
    when: {file_type: excel}
    undo: {edit: set, setting: has_headers}
    flows:
      known/schema-excel-headerless.yaml: [schema]

- id: schema-excel-types
  title: An Excel sheet's types are predicted with another reader than the one that reads it
  family: predicted-schema
  releases: '>=0.12.2'
  wrong_side: engine
  source: io.get_xlsx_schema
  rules:
  - nodes: read
    symptoms: [mismatch/types, mismatch/columns]
    when: {file_type: excel}
    undo: {edit: cast, types: [Int32, Int8, Int16, Int128, UInt8, UInt16, UInt32, UInt64, UInt128, Float64, Float32, Float16,
        Date, Datetime, Time, Duration, Boolean, Decimal, String]}
    flows:
      known/schema-excel-types.yaml: [schema]
  - nodes: read
    symptoms: mismatch/types
    when: {file_type: excel}
    undo: {edit: fill}
    steer: false
    flows:
      known/schema-excel-types-dd85.yaml: [schema]
  - nodes: read
    symptoms: mismatch/types
    when: {file_type: excel}
    undo: {edit: fill, cells: huge}
    steer: false
    flows:
      known/schema-excel-types-3d32.yaml: [schema]

- id: schema-field-config
  title: A node's configured fields are predicted even where select_only drops the missing ones
  family: predicted-schema
  releases: '>=0.18.0'
  wrong_side: engine
  source: schema_utils.create_schema_from_output_field_config
  rules:
  - nodes: '*'
    undo: {edit: set, setting: output_field_config.enabled}
    flows:
      known/schema-field-config.yaml: [schema]

- id: schema-formula-huge-literal
  title: A formula with a literal past Int32 or at the limit of Int64 is predicted with another type than it gets
  family: predicted-schema
  releases: '>=0.18.0'
  wrong_side: engine
  source: formula_entries.apply_formula_entries
  rules:
  - nodes: formula
    undo: {edit: text, holding: huge, setting: function}
    flows:
      known/schema-formula-huge-literal.yaml: [schema]
  - nodes: formula
    symptoms: mismatch/types
    undo: {edit: text, pattern: '\b\d{10,}\b', by: '1', called: a number past Int32, setting: function}
    steer: false
    flows:
      known/schema-formula-huge-literal-4cba.yaml: [schema]

- id: schema-formula-narrow-float
  title: A formula that divides by a Float32 column of the same node is predicted as Float64
  family: predicted-schema
  releases: '>=0.23.2'
  wrong_side: engine
  source: TransformBuildersMixin.add_formula
  rules:
  - nodes: formula
    symptoms: mismatch/types
    when: {data_type: [Float16, Float32, Decimal]}
    undo: {edit: call, name: /}
    steer: false
    flows:
      known/schema-formula-narrow-float.yaml: [schema]

- id: schema-formula-uint64
  title: A formula that mixes a UInt64 column with a negative number is predicted as UInt64
  family: predicted-schema
  releases: '>=0.23.3'
  wrong_side: engine
  source: formula_entries.apply_formula_entries
  rules:
  - nodes: formula
    symptoms: mismatch/types
    undo: {edit: cast, types: UInt64}
    steer: false
    flows:
      known/schema-formula-uint64.yaml: [schema]

- id: schema-fuzzy-match-name-clash
  title: A fuzzy match is predicted with one name twice where its suffix clashes with a column
  family: predicted-schema
  releases: '>=0.12.2'
  wrong_side: engine
  needs: odd-names
  source: schema_callbacks.calculate_fuzzy_match_schema
  rules:
  - nodes: fuzzy_match
    symptoms: mismatch/columns
    undo: {edit: distinct-names, suffixed: true}
    flows:
      known/schema-fuzzy-match-name-clash.yaml: [schema]

- id: schema-fuzzy-score-name
  title: The score of a fuzzy match on a renamed column is predicted under the old name
  family: predicted-schema
  releases: '>=0.23.2'
  wrong_side: engine
  source: CombineBuildersMixin.add_fuzzy_match
  rules:
  - nodes: fuzzy_match
    symptoms: mismatch/columns
    when: {right_select.new_name: set}
    undo: {edit: distinct-names}
    steer: false
    flows:
      known/schema-fuzzy-score-name.yaml: [schema]

- id: schema-group-by-saved-type
  title: A group by is predicted with its saved output type, whatever its input's type is now
  family: predicted-schema
  releases: '>=0.23.2'
  wrong_side: engine
  needs: stale-settings
  source: TransformBuildersMixin.add_group_by
  rules:
  - nodes: group_by
    symptoms: mismatch/types
    undo: {edit: set, setting: output_type}
    flows:
      known/schema-group-by-saved-type.yaml: [schema]

- id: schema-later-output
  title: A viewer or an output below a node's second output is predicted with the first output's schema
  family: predicted-schema
  releases: '>=0.13.0'
  wrong_side: engine
  source: ControlBuildersMixin.add_explore_data
  rules:
  - nodes: '*'
    symptoms: [mismatch/columns, mismatch/types]
    undo: {edit: freeze, input: second-output}
    flows:
      known/schema-later-output.yaml: [schema]

- id: schema-null-columns
  title: Columns that cleansing drops for being null are still predicted
  family: predicted-schema
  releases: '>=0.17.0'
  wrong_side: engine
  source: FlowDataEngine.apply_data_cleansing
  rules:
  - nodes: data_cleansing
    symptoms: mismatch/columns
    undo: {edit: set, setting: remove_null_columns}
    flows:
      known/schema-null-columns.yaml: [schema]

- id: schema-parameter-in-name
  title: A schema is predicted with parameter references unresolved
  family: predicted-schema
  releases: '>=0.13.0'
  wrong_side: engine
  source: FlowNode.get_predicted_schema
  rules:
  - nodes: '*'
    undo: {edit: inline}
    flows:
      known/schema-parameter-in-name.yaml: [schema]
  - nodes: '*'
    undo: {edit: inline, above: true}
    steer: false
    flows:
      known/schema-parameter-in-name-56c0.yaml: [schema]
      known/schema-parameter-in-code-above.yaml: [schema]

- id: schema-pivot-types
  title: A pivot's values are predicted as Float64, String or Datetime whatever they are
  family: predicted-schema
  releases: '>=0.12.2'
  wrong_side: engine
  source: schema_callbacks.get_output_data_type_pivot
  rules:
  - nodes: pivot
    symptoms: mismatch/types
    undo: {edit: export, replace: {\A(Float64|String|Utf8|Datetime.*)\Z: Unknown}}
    flows:
      known/schema-pivot-types.yaml: [schema]

- id: schema-select-casts-struct
  title: A select that casts a struct is predicted to give the plain type, and gives a struct of it
  family: predicted-schema
  releases: '>=0.23.3'
  wrong_side: engine
  source: TransformBuildersMixin.add_select
  rules:
  - nodes: select
    symptoms: mismatch/types
    when: {data_type: [Int64, Float64, Date, Datetime, Time, Duration, Int32, Int8, Int16, Int128, UInt8, UInt16, UInt32,
        UInt64, UInt128, Float32, Float16, Binary]}
    undo: {edit: cast, types: Struct, setting: old_name}
    steer: false
    flows:
      known/schema-select-casts-struct.yaml: [schema]

- id: schema-sqlite-types
  title: The types of an SQLite table are predicted differently from how they are read, and a query's as text
  family: predicted-schema
  releases: '>=0.12.2'
  wrong_side: engine
  source: SqlSource.get_flow_file_columns
  rules:
  - nodes: database_reader
    symptoms: mismatch/types
    undo: {edit: cast, types: [Float64, Float32, Boolean, Date, Datetime, Time, Decimal, Binary, Int32, Int8, Int16]}
    steer: false
    flows:
      known/schema-sqlite-types.yaml: [schema]
  - nodes: database_reader
    symptoms: mismatch/types
    when: {query_mode: query}
    undo: {edit: export, replace: {\A(String|Utf8)\Z: Unknown}}
    flows:
      known/schema-sqlite-types-query.yaml: [schema]

- id: schema-stale-fields
  title: The schema of a file or a REST response is predicted from the fields saved with the node
  family: predicted-schema
  releases: '>=0.12.2'
  wrong_side: engine
  needs: stale-settings
  source: FileIoBuildersMixin.add_read (schema_from_fields)
  rules:
  - nodes: read
    undo: {edit: set, setting: fields, to: []}
    flows:
      known/schema-stale-fields.yaml: [schema]
  - nodes: rest_api_reader
    symptoms: mismatch/columns
    undo: {edit: set, setting: fields, to: []}
    steer: false
    flows:
      known/rest-reader-saved-fields.yaml: [schema]

- id: schema-subflow-sample
  title: A subflow's result is predicted from its sample data, not from its input
  family: predicted-schema
  releases: '>=0.13.0'
  wrong_side: engine
  source: subflow.predict_run_flow_named_schemas
  rules:
  - nodes: run_flow
    symptoms: [mismatch/columns, mismatch/types]
    undo: {edit: subflow, give: sample}
    steer: false
    flows:
      known/subflow-result-typed-by-sample.yaml: [schema]

- id: schema-window-output-type
  title: A window function's output type is predicted, but the engine does not cast to it
  family: predicted-schema
  releases: '>=0.23.3'
  wrong_side: engine
  source: TransformBuildersMixin.add_window_functions
  rules:
  - nodes: window_functions
    symptoms: mismatch/types
    undo: {edit: set, setting: output_type}
    steer: false
    flows:
      known/schema-window-output-type.yaml: [schema]

- id: schema-window-overwrites
  title: A window function that overwrites a column is predicted as a second column of that name
  family: predicted-schema
  releases: '>=0.12.2'
  wrong_side: engine
  source: TransformBuildersMixin.add_window_functions
  rules:
  - nodes: window_functions
    symptoms: mismatch/columns
    undo: {edit: distinct-names}
    flows:
      known/schema-window-overwrites.yaml: [schema]

- id: schema-window-types
  title: The types of window functions are predicted from a table that Polars does not follow
  family: predicted-schema
  releases: '>=0.12.2'
  wrong_side: engine
  source: transform_schema.get_window_output_type
  rules:
  - nodes: window_functions
    symptoms: mismatch/types
    undo: {edit: set, setting: function, from: [cum_count, count, rank, sum, cum_sum, rolling_sum, mean, median, std,
        rolling_mean, rolling_std], to: cum_max}
    steer: false
    flows:
      known/schema-window-types.yaml: [schema]

- id: select-cast-changes-time-unit
  title: A cast to Datetime leaves a Datetime column as it is in the engine, and resets its unit and zone in the export
  family: types
  releases: '>=0.12.2'
  silent: true
  reach: 0
  source: FlowGraphCodeConverter._handle_select
  rules:
  - nodes: select
    symptoms: mismatch/types
    when: {select_input: {data_type: Datetime, data_type_change: true}}
    types: {old_name: Datetime}
    undo: {edit: set, setting: data_type, from: Datetime}
    steer: false
    workaround: Take the cast off a column that is a Datetime already.
    flows:
      known/select-cast-changes-time-unit.yaml: [polars]

- id: select-cast-is-strict
  title: A cast that the engine turns into null fails in the Polars script
  family: types
  releases: '>=0.12.2'
  reach: 15
  source: FlowGraphCodeConverter._handle_select
  rules:
  - nodes: select
    symptoms: [code-error/InvalidOperationError conversion*, code-error/InvalidOperationError casting from string to]
    undo: {edit: set, setting: data_type, row: {data_type_change: true, other_type: true}}
    steer: false
    in_script:
    - advice: pass strict=False to cast, and read a date in a text with str.to_date(strict=False)
      sides: [polars]
      replace:
        (\.cast\(pl\.(?!Date|Utf8|String)\w+)\): \1, strict=False)
        ? (pl\.col\((?:<% for name, kind in types.items() if kind == "String" %>${name|quoted}|<% endfor %>(?!))\)(?:\.alias\(<text>\))?)\.cast\(pl\.Date\)
        : \1.str.to_date(strict=False)
        ? (pl\.col\((?:<% for name, kind in types.items() if kind == "String" %>${name|quoted}|<% endfor %>(?!))\)(?:\.alias\(<text>\))?)\.cast\(pl\.Datetime\)
        : \1.str.to_datetime(strict=False)
      always: true
    flows:
      known/select-cast-is-strict.yaml: [polars]
      known/select-cast-is-strict-df1a.yaml: [polars, project]
  - nodes: select
    symptoms: code-error/ComputeError could not find an
    undo: {edit: set, setting: data_type_change}
    steer: false
    flows:
      known/select-cast-is-strict-1c04.yaml: [flowframe, project, notebook]
  - nodes: select
    symptoms: code-error/InvalidOperationError conversion*
    undo: {edit: inline, above: true}
    steer: false
    workaround: Write the values out in place of the parameters in the nodes above it.
    flows:
      known/select-cast-is-strict-df1a.yaml: [flowframe]

- id: select-cast-of-zoned-text
  title: A cast to Datetime of a text with a time zone fails in the engine, and runs in the Polars script
  family: types
  releases: '>=0.23.3'
  wrong_side: engine
  source: FlowDataEngine.change_column_types
  rules:
  - nodes: select
    symptoms: engine-error/was called with no
    types: {old_name: String}
    undo: {edit: set, setting: data_type, from: Datetime, to: String}
    steer: false
    flows:
      known/select-cast-of-zoned-text.yaml: [polars]

- id: select-column-listed-twice
  title: A column that a select lists twice makes the engine fail
  family: stale-settings
  releases: '>=0.23.3'
  wrong_side: engine
  needs: hand-edited-file
  source: FlowDataEngine.do_select
  rules:
  - nodes: select
    symptoms: engine-error/projections contained duplicate output
    undo: {edit: list-columns, which: reordered}
    steer: false
    flows:
      known/select-column-listed-twice.yaml: [polars]

- id: select-column-parameter
  title: A column that a select names through a parameter also counts as unlisted
  family: parameters
  releases: '>=0.22.0'
  reach: 13
  source: FlowGraphCodeConverter._handle_select
  rules:
  - nodes: select
    undo: {edit: inline, setting: [old_name, new_name]}
    workaround: Write the value out in place of the parameter.
    in_script:
    - advice: take the column that the parameter names out of the rest of the select
      replace:
        ? (?m)^ +(?:pl|ff)\.col\((?:<% for row in resolved.select_input if row not in select_input %>${row.old_name|quoted}|<%
          endfor %>(?!))\),\n
        : ''
    flows:
      known/select-column-parameter.yaml: [polars, flowframe, project]

- id: select-nothing-keeps-all
  title: A select that keeps no column is exported as one that keeps them all
  family: unfinished-settings
  releases: '>=0.12.2'
  silent: true
  reach: 5
  source: FlowGraphCodeConverter._handle_select
  rules:
  - nodes: select
    symptoms: mismatch/columns
    undo: {edit: set, setting: [keep, keep_missing]}
    steer: false
    flows:
      known/select-nothing-keeps-all.yaml: [polars, flowframe, project]

- id: select-position-column-order
  title: The position of a select's column is not exported
  family: column-order
  releases: '>=0.23.2'
  reach: 8
  source: FlowGraphCodeConverter._handle_select
  rules:
  - nodes: select
    symptoms: match/column-order
    undo: {edit: set, setting: position}
    steer: false
    flows:
      known/select-position-column-order.yaml: [polars, flowframe, project, notebook]

- id: select-rename-emits-cast
  title: A renamed column is cast to its saved type, which turns most types into String
  family: types
  releases: '>=0.12.2'
  silent: true
  reach: 3
  source: FlowGraphCodeConverter._handle_select
  rules:
  - nodes: select
    undo: {edit: set, setting: data_type, from: [Int8, Int16, Int128, UInt8, UInt16, UInt32, UInt64, UInt128, Float16,
        Decimal, Time, Duration, Binary, List, Categorical, 'Null', Enum, Struct, Array, Datetime, Int32, Float32], row: {
        data_type_change: false, other_type: false, altered: true}}
    in_script:
    - advice: take the cast to Utf8 off the column
      replace:
        ? (\.col\((?:<% for row in select_input if row.data_type not in (none, "String", "Utf8") %>${row.old_name|quoted}|${(row.new_name
          or row.old_name)|quoted}|<% endfor %>(?!))\)(?:\.alias\(<text>\))?)\.cast\((?:pl|ff)\.Utf8\)
        : \1
    flows:
      known/select-rename-emits-cast.yaml: [polars, flowframe, project, notebook]
      known/select-rename-emits-cast-sample.yaml: [polars, flowframe, project, notebook]

- id: select-rename-to-dropped-name
  title: The engine moves a column that is renamed to a dropped column's name, and the export keeps the select's order
  family: column-order
  releases: '>=0.23.2'
  wrong_side: engine
  reach: 0
  source: FlowDataEngine.do_select
  rules:
  - nodes: select
    symptoms: match/column-order
    undo: {edit: distinct-names}
    flows:
      known/select-rename-to-dropped-name.yaml: [polars, flowframe, project, notebook]

- id: select-saved-type-not-restored
  title: The engine casts a column back to its saved type when the type changed upstream, and the export does not
  family: stale-settings
  releases: '>=0.12.2'
  wrong_side: engine
  silent: true
  reach: 3
  source: FlowDataEngine.change_column_types
  rules:
  - nodes: select
    undo: {edit: set, setting: data_type, row: {data_type_change: false, other_type: true}}
    flows:
      known/select-saved-type-not-restored.yaml: [polars, flowframe, project, notebook]

- id: select-stale-column
  title: A select that lists a column which is gone, as a pivot's is in a month without rows, is skipped over by the engine
    and fails in the export
  family: stale-settings
  releases: '>=0.15.0'
  reach: 23
  source: FlowGraphCodeConverter._handle_select
  rules:
  - nodes: select
    undo: {edit: list-columns, which: stale}
    workaround: Open the node and save it again, so that it lists the columns of its input.
    in_script:
    - advice: select only those of the listed columns that the input has, and pass strict=False to drop and rename
      replace:
        (?ms)\A(\w+) = (\w+)\.select\(\[(\n.*^)\]\): <% if types or "pivot" in above %>\1 = \2.select(column for column
          in [\3] if column.meta.root_names()[0] in \2.collect_schema())<% else %>\g<0><% endif %>
        (\.(?:drop|rename)\((?!<arguments>strict=)<arguments>)\): <% if types or "pivot" in above %>\1, strict=False)<%
          else %>\g<0><% endif %>
      always: true
    flows:
      known/select-stale-column.yaml: [polars]

- id: select-trusts-predicted-columns
  title: A select that keeps unlisted columns names those of the predicted schema, not the real ones
  family: predicted-schema
  releases: '>=0.13.0'
  silent: true
  reach: 3
  source: FlowGraphCodeConverter._input_column_names
  rules:
  - nodes: select
    symptoms: [code-error/ColumnNotFoundError, code-error/DuplicateError*, code-error/ValueError Select*, mismatch/columns]
    undo: {edit: freeze, input: mispredicted}
    workaround: 'Split the flow above the node: write its input to a Parquet file, and read that.'
    flows:
      known/select-trusts-predicted-columns.yaml: [flowframe, project]
      known/select-trusts-predicted-columns-2.yaml: [polars, flowframe, project, notebook]
      known/parameter-in-column-name-flowframe.yaml: [polars]
      known/select-after-null-col-drop-sample.yaml: [polars]
  - nodes: select
    symptoms: match/column-order
    undo: {edit: freeze, above: gate}
    steer: false
    flows:
      known/select-trusts-predicted-order.yaml: [polars, flowframe, project]
  - nodes: select
    symptoms: match/column-order
    undo: {edit: freeze, input: mispredicted}
    flows:
      known/select-trusts-predicted-order-code.yaml: [polars, flowframe, project]
  - nodes: select
    symptoms: match/column-order
    undo: {edit: freeze, above: join}
    steer: false
    flows:
      known/select-trusts-predicted-columns-5161.yaml: [flowframe, project, notebook]

- id: select-unknown-type-becomes-text
  title: A cast to a type that the exporter does not list becomes a cast to String
  family: types
  releases: '>=0.12.2'
  silent: true
  reach: 0
  source: ExpressionHelpersMixin._get_polars_dtype
  rules:
  - nodes: select
    undo: {edit: set, setting: data_type, from: [Int8, Int16, Int128, UInt8, UInt16, UInt32, UInt64, UInt128, Float16,
        Decimal, Time, Duration, Binary, List, Categorical, 'Null', Enum, Struct, Array, double, float, int, integer,
        str, string, bool, boolean, date, datetime], row: {data_type_change: true}}
    flows:
      known/select-unknown-type-becomes-text.yaml: [polars, flowframe, project, notebook]
      known/select-type-in-lower-case.yaml: [polars, flowframe, project, notebook]
  - nodes: select
    symptoms: mismatch/types
    undo: {edit: set, setting: data_type, from: Datetime, to: Int64, row: {data_type_change: true}}
    steer: false
    flows:
      known/select-unknown-type-becomes-text-cd7d.yaml: [polars, flowframe, project, notebook]

- id: sort-descending-spelled-out
  title: The sort direction "Descending" is exported as ascending
  family: settings
  releases: <=0.12.2
  pinned_on: 0.12.2
  silent: true
  reach: 0
  source: TransformHandlersMixin._handle_sort
  issue: https://github.com/Edwardvaneechoud/Flowfile/issues/544
  rules:
  - nodes: sort
    symptoms: mismatch/order
    undo: {edit: set, setting: how, from: [Descending, descending, DESC], to: desc}
    flows:
      regression/sort-descending-spelled-out.yaml: [polars, flowframe, project]

- id: split-filter-rejoined-panics
  title: Polars panics on the engine's plan where both outputs of a split filter with "contains" meet again
  family: composition
  releases: '>=0.12.2'
  wrong_side: engine
  reach: 0
  source: FlowDataEngine.filter_split
  rules:
  - nodes: [union, join]
    symptoms: engine-error/internal error entered unreachable
    undo: {edit: freeze, above: filter}
    workaround: 'Split the flow below the filter node: write its result to a Parquet file, and read that.'
    flows:
      known/split-filter-rejoined-panics.yaml: [polars]

- id: sql-boolean-parameter
  title: A Boolean parameter in a SQL query is written as false by the engine, and as False by the exports
  family: parameters
  releases: '>=0.23.3'
  silent: true
  source: param_codegen._rewrite_string_token
  rules:
  - nodes: sql_query
    undo: {edit: inline, setting: sql_code, types: [boolean]}
    workaround: Write the value out in place of the parameter.
    flows:
      known/sql-boolean-parameter.yaml: [polars, flowframe, project]

- id: sql-count-through-record-count
  title: COUNT(*) over a record count gives the rows above it when the script's query also counts those
  family: composition
  releases: '>=0.23.3'
  silent: true
  source: FlowGraphCodeConverter._handle_sql_query
  rules:
  - nodes: sql_query
    symptoms: mismatch/values
    undo: {edit: freeze, above: record_count}
    workaround: 'Split the flow above the node: write its input to a Parquet file, and read that.'
    flows:
      known/sql-count-through-record-count.yaml: [polars, flowframe, project]

- id: subflow-ignores-gate
  title: A subflow whose parameter input is behind a closed gate still runs in the project
  family: gates-and-subflows
  releases: '>=0.22.0'
  silent: true
  reach: 0
  source: FlowGraphToProjectConverter._handle_run_flow
  rules:
  - nodes: run_flow
    symptoms: mismatch/gate
    undo: {edit: freeze, input: skipped}
    flows:
      known/subflow-ignores-gate.yaml: [project]

- id: subflow-iterate-needs-column
  title: A subflow set to iterate without a column binding fails in the FlowFrame script
  family: gates-and-subflows
  releases: '>=0.22.0'
  reach: 3
  source: NativeHandlersMixin._handle_run_flow
  rules:
  - nodes: run_flow
    symptoms: code-error/NativeNodeError runs the flow*
    undo: {edit: set, setting: iteration_mode}
    steer: false
    flows:
      known/subflow-iterate-needs-column.yaml: [flowframe, notebook]
      known/subflow-summary-missing.yaml: [flowframe, notebook]

- id: subflow-metadata-column-order
  title: The project gives a run's metadata columns in another order
  family: column-order
  releases: '>=0.23.3'
  reach: 0
  source: FlowGraphToProjectConverter._handle_run_flow
  rules:
  - nodes: run_flow
    symptoms: match/column-order
    when: {iteration_mode: iterate}
    undo: {edit: set, setting: append_run_metadata, to: false}
    flows:
      known/subflow-metadata-column-order.yaml: [project]

- id: subflow-metadata-name-clash
  title: The engine renames a run's metadata column where the name is taken, and the project overwrites the column
  family: name-clashes
  releases: '>=0.13.0'
  silent: true
  needs: odd-names
  reach: 0
  source: FlowGraphToProjectConverter._metadata_exprs
  rules:
  - nodes: run_flow
    undo: {edit: plain-names, pattern: \A(param_\w+|run_index)\Z, called: run_index or a start of param_, unnamed: true}
    flows:
      known/subflow-metadata-name-clash.yaml: [project]

- id: subflow-no-parameter-rows
  title: A subflow whose parameter input has no rows fails in the project
  family: edge-values
  releases: '>=0.13.0'
  reach: 0
  source: FlowGraphToProjectConverter._handle_run_flow
  rules:
  - nodes: run_flow
    symptoms: [code-error/IndexError*, code-error/ValueError No frames*]
    when: {source: column}
    undo: {edit: rows, at_least: 1}
    flows:
      known/subflow-no-parameter-rows.yaml: [project]

- id: subflow-parameter-not-coerced
  title: A parameter that is handed to a subflow keeps its own type in the export, and is not converted to the subflow's
  family: parameters
  releases: '>=0.23.2'
  reach: 0
  source: FlowGraphToProjectConverter._constant_literal
  rules:
  - nodes: run_flow
    symptoms: code-error/FormulaEntryError*
    undo: {edit: inline, setting: constant_value}
    workaround: Write the value out in place of the parameter.
    flows:
      known/subflow-parameter-not-coerced.yaml: [project]

- id: subflow-result-typed-by-sample
  title: FlowFrame checks the nodes below a subflow against the subflow's sample data
  family: predicted-schema
  releases: '>=0.22.0'
  silent: true
  reach: 0
  source: run_flow.RunFlow
  rules:
  - nodes: '*'
    symptoms: [code-error/*, mismatch/*]
    undo: {edit: freeze, above: run_flow, input: mispredicted}
    steer: true
    workaround: 'Split the flow below the run_flow node: write its result to a Parquet file, and read that.'
    flows:
      known/subflow-result-typed-by-sample.yaml: [flowframe, notebook]
  - nodes: '*'
    symptoms: code-error/ColumnNotFoundError
    undo: {edit: freeze, above: run_flow, input: second-output}
    workaround: 'Split the flow below the run_flow node: write its result to a Parquet file, and read that.'
    flows:
      known/subflow-result-typed-by-sample-4c6a.yaml: [flowframe, notebook]

- id: subflow-summary-eager
  title: A subflow's run summary is an eager frame, and a join with it fails in the FlowFrame script
  family: eager-frames
  releases: '>=0.22.0'
  reach: 0
  source: subflow.execute_run_flow_node
  rules:
  - nodes: [join, cross_join, union]
    symptoms: code-error/NativeNodeError Running the*
    undo: {edit: freeze, above: run_flow}
    workaround: 'Split the flow below the run_flow node: write its result to a Parquet file, and read that.'
    flows:
      known/subflow-summary-eager.yaml: [flowframe, notebook]

- id: subflow-summary-missing
  title: A subflow without outputs gives a run summary in the engine and None in the project
  family: gates-and-subflows
  releases: '>=0.13.0'
  silent: true
  reach: 0
  source: FlowGraphToProjectConverter._handle_run_flow
  rules:
  - nodes: run_flow
    symptoms: [mismatch/gate, code-error/AttributeError object has*]
    undo: {edit: subflow, give: output}
    steer: true
    flows:
      known/subflow-summary-missing.yaml: [project]
      known/subflow-summary-eager.yaml: [project]
      known/subflow-unused-parameter-input.yaml: [project]
      known/formula-hashlib-missing-a1fc.yaml: [project]
      known/hash-below-deferred-node.yaml: [project]

- id: subflow-unknown-binding
  title: The engine rejects a binding to a parameter that the subflow lacks, and the project ignores it
  family: stale-settings
  releases: '>=0.13.0'
  needs: stale-settings
  reach: 0
  source: FlowGraphToProjectConverter._handle_run_flow
  rules:
  - nodes: run_flow
    symptoms: engine-error/Parameter does not*
    undo: {edit: set, setting: parameter_bindings, to: []}
    steer: false
    flows:
      known/subflow-unknown-binding.yaml: [project]

- id: subflow-unused-parameter-input
  title: A subflow whose parameter input is connected but unused fails in the FlowFrame script
  family: gates-and-subflows
  releases: '>=0.22.0'
  reach: 3
  source: NativeHandlersMixin._handle_run_flow
  rules:
  - nodes: run_flow
    symptoms: code-error/NativeNodeError is only read*
    undo: {edit: disconnect, slot: input-0}
    steer: false
    flows:
      known/subflow-unused-parameter-input.yaml: [flowframe, notebook]
      known/subflow-ignores-gate.yaml: [flowframe]
      known/formula-checked-against-first-output.yaml: [flowframe, notebook]

- id: text-to-rows-blank-delimiter
  title: A blank delimiter splits into characters in the engine and is exported as a comma
  family: unfinished-settings
  releases: '>=0.22.0'
  silent: true
  reach: 0
  source: FlowGraphToFlowFrameConverter._handle_text_to_rows
  rules:
  - nodes: text_to_rows
    symptoms: [mismatch/rows, mismatch/values]
    undo: {edit: set, setting: split_fixed_value, from: ''}
    flows:
      known/text-to-rows-blank-delimiter.yaml: [flowframe, project, notebook]

- id: text-to-rows-by-column-ignored
  title: Splitting by another column is exported as splitting by the fixed text
  family: settings
  releases: '>=0.12.2'
  silent: true
  reach: 8
  source: TransformHandlersMixin._handle_text_to_rows
  rules:
  - nodes: text_to_rows
    symptoms: [mismatch/rows, mismatch/values, engine-error/invalid series dtype expected]
    undo: {edit: set, setting: split_by_fixed_value}
    in_script:
    - advice: hand str.split the column, as in pl.col("separator"), in place of the fixed text
      replace:
        \.str\.split\((?:<text>|null)\): <% if not split_by_fixed_value %>.str.split(pl.col($split_by_column))<% else
          %>\g<0><% endif %>
      always: true
    flows:
      known/text-to-rows-by-column-ignored.yaml: [polars]
      known/text-to-rows-by-column-ignored-ba96.yaml: [polars]

- id: text-to-rows-null-delimiter
  title: A split by another column that has no fixed text is exported with the bare name null
  family: settings
  releases: '>=0.23.3'
  source: TransformHandlersMixin._handle_text_to_rows
  rules:
  - nodes: text_to_rows
    symptoms: code-error/NameError name is not defined
    undo: {edit: set, setting: split_fixed_value}
    steer: false
    flows:
      known/text-to-rows-null-delimiter.yaml: [polars]

- id: train-model-needs-saved-flow
  title: A model that is published to the catalog fails in the FlowFrame script, whose flow is never registered
  family: settings
  releases: '>=0.23.2'
  reach: 0
  source: FlowGraphToFlowFrameConverter._handle_train_model
  rules:
  - nodes: train_model
    symptoms: code-error/ValueError Publishing to catalog requires
    undo: {edit: set, setting: publish_to_catalog}
    flows:
      known/train-model-needs-saved-flow.yaml: [flowframe, project, notebook]

- id: undeclared-parameter-is-text
  title: A text such as ${p} that names no parameter makes the engine fail, and is exported as it is
  family: parameters
  releases: '>=0.12.2'
  wrong_side: engine
  reach: 0
  source: parameter_resolver.apply_parameters_in_place
  rules:
  - nodes: manual_input
    symptoms: engine-error/Unresolved parameter references in
    undo: {edit: cells, holding: reference}
    flows:
      known/undeclared-parameter-is-text.yaml: [polars, flowframe, project]

- id: union-of-closed-branch-types
  title: FlowFrame looks for a union's common types in branches that a gate has closed
  family: gates-and-subflows
  releases: '>=0.22.0'
  reach: 0
  source: flow_frame_methods.concat
  rules:
  - nodes: union
    symptoms: [code-error/SchemaError*, code-error/InvalidOperationError*]
    undo: {edit: freeze, above: [gate, union]}
    flows:
      known/union-of-closed-branch-types.yaml: [flowframe, project]

- id: union-of-eager-frame
  title: The engine leaves a file listing or the result of eager code eager, and a union, a pivot or a random split below
    it fails
  family: eager-frames
  releases: '>=0.20.0'
  wrong_side: engine
  reach: 0
  source: CombineBuildersMixin.add_union
  rules:
  - nodes: [union, random_split, pivot]
    symptoms: [engine-error/object has no*, engine-error/Failed to fetch unique]
    undo: {edit: freeze, above: [list_files, polars_code, custom_node]}
    workaround: 'Split the flow below the list_files or polars_code or custom_node node: write its result to a Parquet
      file, and read that.'
    flows:
      known/union-of-eager-frame.yaml: [polars, project]
      known/union-of-eager-frame-4e6e.yaml: [polars, project]

- id: union-reads-closed-branch
  title: A union that is reset after the run, as by a parameter or another union above it, is read with its closed branches
  family: gates-and-subflows
  releases: '>=0.21.0'
  wrong_side: engine
  silent: true
  reach: 0
  source: parameter_resolver.node_parameters_resolved
  rules:
  - nodes: union
    symptoms: [mismatch/*, engine-error/*]
    undo: {edit: inline, above: true}
    steer: false
    flows:
      known/union-reads-closed-branch.yaml: [polars, flowframe, project]
  - nodes: union
    symptoms: [mismatch/rows, mismatch/columns]
    when: {mode: relaxed}
    undo: {edit: freeze, above: union, input: skipped}
    flows:
      known/union-reads-closed-branch-d751.yaml: [polars, flowframe, project]
  - nodes: union
    symptoms: mismatch/rows
    undo: {edit: freeze, above: union, input: skipped}
    flows:
      known/union-reads-closed-branch-80be.yaml: [polars]

- id: union-repeated-input-ignores-gate
  title: A union that gets one frame twice, once through a node that does nothing, gives no rows in the FlowFrame script
    if a gate closes another input
  family: gates-and-subflows
  releases: '>=0.23.3'
  silent: true
  source: flow_frame_methods.concat
  rules:
  - nodes: union
    symptoms: mismatch/columns
    least_inputs: 3
    undo: {edit: freeze, above: explore_data, input: skipped}
    flows:
      known/union-repeated-input-ignores-gate.yaml: [flowframe, project]

- id: union-repeated-input-panics
  title: A union of a frame, a random sample of it and an empty select of it makes Polars panic in the export
  family: composition
  releases: '>=0.23.2'
  reach: 0
  source: TransformHandlersMixin._handle_union
  rules:
  - nodes: union
    symptoms: code-error/PanicException internal error entered unreachable
    undo: {edit: freeze, above: select}
    workaround: 'Split the flow below the select node: write its result to a Parquet file, and read that.'
    flows:
      known/union-repeated-input-panics.yaml: [polars, flowframe, project]

- id: union-selective-below-gate
  title: A selective union in the FlowFrame script is not told which branches a gate has closed
  family: gates-and-subflows
  releases: '>=0.22.0'
  silent: true
  reach: 8
  source: flow_frame_methods.concat
  rules:
  - nodes: union
    symptoms: [mismatch/rows, mismatch/columns]
    when: {mode: selective}
    undo: {edit: freeze, input: skipped}
    steer: true
    flows:
      known/union-selective-below-gate.yaml: [flowframe, project, notebook]
      known/closed-union-keeps-schema-725f.yaml: [flowframe, project]
      known/closed-union-keeps-schema-48f2.yaml: [flowframe, project]
      known/union-selective-below-gate-fdce.yaml: [flowframe, project]
      known/union-selective-below-gate-bbb8.yaml: [flowframe, project, notebook]
  - nodes: union
    symptoms: [mismatch/columns, mismatch/types]
    undo: {edit: freeze, above: union}
    flows:
      known/union-selective-below-gate-8a10.yaml: [flowframe, project]

- id: union-selective-is-strict
  title: The engine relaxes types in a selective union, and the export does not
  family: types
  releases: '>=0.12.2'
  wrong_side: engine
  reach: 8
  source: CombineBuildersMixin.add_union
  rules:
  - nodes: union
    symptoms: [code-error/InvalidOperationError*, code-error/SchemaError*]
    undo: {edit: set, setting: mode, from: selective}
    steer: false
    workaround: Set the union's mode to relaxed, which the engine treats alike.
    in_script:
    - advice: write how='diagonal_relaxed'
      sides: [polars]
      replace:
        how=["']diagonal["']: how='diagonal_relaxed'
      always: true
    flows:
      known/union-selective-is-strict.yaml: [polars, flowframe, project, notebook]
      known/union-selective-is-strict-e4ce.yaml: [polars]
      known/union-reads-closed-branch-80be.yaml: [flowframe, project]
      known/union-selective-is-strict-8bfa.yaml: [polars, flowframe, project, notebook]
  - nodes: union
    symptoms: code-error/NativeNodeError Running the flow failed
    when: {mode: selective}
    undo: {edit: cast, types: [Boolean, Float64, Date, Datetime]}
    steer: false
    flows:
      known/union-selective-is-strict-e4ce.yaml: [flowframe, project, notebook]
  - nodes: union
    symptoms: code-error/inputs should all have
    undo: {edit: set, setting: mode, from: selective, to: relaxed}
    steer: false
    flows:
      known/union-selective-is-strict-8bfa.yaml: [touched]

- id: unique-empty-column-list
  title: A unique node with an empty list of columns makes the engine fail
  family: unfinished-settings
  releases: <=0.17.3
  pinned_on: 0.17.3
  wrong_side: engine
  reach: 0
  source: FlowDataEngine.make_unique
  rules:
  - nodes: unique
    symptoms: engine-error/*
    undo: {edit: set, setting: columns, from: [[]], to: [$column]}
    flows:
      regression/unique-empty-column-list.yaml: [polars, flowframe, project]

- id: unique-lists-closed-branch
  title: FlowFrame's unique on all columns also names those of a branch that a gate has closed, and fails
  family: gates-and-subflows
  releases: '>=0.23.3'
  source: FlowFrame.unique
  rules:
  - nodes: unique
    symptoms: code-error/NativeNodeError Running the flow failed
    undo: {edit: freeze, above: union, input: mispredicted}
    flows:
      known/unique-lists-closed-branch.yaml: [flowframe, project]

- id: unpivot-no-columns
  title: An unpivot with no value columns gives no rows in the engine and melts every column in the export
  family: unfinished-settings
  releases: '>=0.12.2'
  silent: true
  reach: 3
  source: TransformHandlersMixin._handle_unpivot
  rules:
  - nodes: unpivot
    when: {data_type_selector_mode: column}
    undo: {edit: set, setting: value_columns, from: [[]], to: [$column]}
    in_script:
    - advice: pass on=[] to unpivot
      sides: [polars]
      replace:
        variable_name=: "<% if data_type_selector_mode != \"data_type\" %>on=[],\n    \\g<0><% else %>\\g<0><% endif %>"
    flows:
      known/unpivot-no-columns.yaml: [polars]

- id: unpivot-type-selector-ignored
  title: An unpivot's choice of columns by data type is not exported
  family: settings
  releases: '>=0.12.2'
  silent: true
  reach: 8
  source: TransformHandlersMixin._handle_unpivot
  rules:
  - nodes: unpivot
    when: {data_type_selector_mode: data_type}
    undo: {edit: set, setting: value_columns, from: [[]], to: [$column]}
    in_script:
    - advice: pass the columns of the chosen type to unpivot as on=
      sides: [polars]
      replace:
        (?:on=\[<arguments>\],\s*)?(variable_name=): "on=pl.selectors.${(data_type_selector or \"all\")|word}(),\n   \
          \ \\1"
        \A: "import polars as pl\n"
    - advice: pass the columns of the chosen type to unpivot as on=
      sides: [flowframe, project, notebook]
      replace:
        (?s)(\w+)(\.unpivot\(.*?)(?:on=\[<arguments>\],\s*)?(variable_name=): "\\1\\2on=list(pl.selectors.expand_selector(\\\
          1.data, pl.selectors.${(data_type_selector or \"all\")|word}())),\n    \\3"
        \A: "import polars as pl\n"
    flows:
      known/unpivot-type-selector-ignored.yaml: [polars, flowframe, project, notebook]
  - nodes: unpivot
    undo: {edit: set, setting: data_type_selector_mode, from: data_type}
    in_script:
    - advice: pass the columns of the chosen type to unpivot as on=
      sides: [polars]
      replace:
        (?:on=\[<arguments>\],\s*)?(variable_name=): "on=pl.selectors.${(data_type_selector or \"all\")|word}(),\n   \
          \ \\1"
        \A: "import polars as pl\n"
    - advice: pass the columns of the chosen type to unpivot as on=
      sides: [flowframe, project, notebook]
      replace:
        (?s)(\w+)(\.unpivot\(.*?)(?:on=\[<arguments>\],\s*)?(variable_name=): "\\1\\2on=list(pl.selectors.expand_selector(\\\
          1.data, pl.selectors.${(data_type_selector or \"all\")|word}())),\n    \\3"
        \A: "import polars as pl\n"
    flows:
      known/unpivot-type-selector-with-columns.yaml: [polars, flowframe, project, notebook]

- id: variable-overwrites-parameter
  title: A generated variable such as source or df_1 overwrites the parameter of that name
  family: name-clashes
  releases: '>=0.22.0'
  needs: odd-names
  reach: 0
  source: FlowGraphCodeConverter._plan_boundary_names
  source_on:
    flowframe: FlowGraphToFlowFrameConverter._plan_boundary_names
  rules:
  - nodes: '*'
    undo: {edit: plain-variables, of: parameter}
    steer: false
    workaround: Give the parameter another name.
    flows:
      known/variable-overwrites-parameter.yaml: [flowframe, project]
  - nodes: '*'
    undo: {edit: plain-variables, of: parameter, pattern: 'source|filtered|flow|df(_\w+)?'}
    workaround: Give the parameter another name.
    flows:
      known/variable-overwrites-parameter-2.yaml: [polars]

- id: window-tile-null-order
  title: A null in the order column puts its row in tile 2147483648
  family: edge-values
  releases: '>=0.12.2'
  silent: true
  reach: 5
  source: TransformHandlersMixin._build_window_expr_code
  rules:
  - nodes: window_functions
    symptoms: mismatch/values
    when: {function: tile}
    undo: {edit: fill, setting: order_by.column}
    in_script:
    - advice: count the order column's rows with is_null().cum_count(), which skips no null
      replace:
        (?<!is_null\(\))\.cum_count\(\)(?=(\.over\(<arguments>\))? - 1): .is_null().cum_count()
      always: true
    flows:
      known/window-tile-null-order.yaml: [polars, flowframe, project, notebook]
      known/window-tile-null-order-sample.yaml: [polars, flowframe, project, notebook]

- id: window-without-functions-sorts
  title: A window node without functions sorts in the export only
  family: unfinished-settings
  releases: '>=0.12.2'
  silent: true
  reach: 0
  source: TransformHandlersMixin._handle_window_functions
  rules:
  - nodes: window_functions
    symptoms: mismatch/order
    undo: {edit: set, setting: window_functions, from: [[]], to: [{column: $column, function: cum_count, new_column_name: counted}]}
    flows:
      known/window-without-functions-sorts.yaml: [polars, flowframe, project, notebook]

- id: writer-below-gate-never-runs
  title: An output below a gate or a subflow is never written by the FlowFrame script
  family: gates-and-subflows
  releases: '>=0.22.0'
  silent: true
  reach: 0
  source: FlowGraphToFlowFrameConverter._handle_output
  rules:
  - nodes: output
    symptoms: [mismatch/*, engine-error/*]
    undo: {edit: freeze, above: [gate, run_flow]}
    steer: true
    flows:
      known/writer-below-gate-never-runs.yaml: [flowframe]
  - nodes: catalog_writer
    symptoms: mismatch/file
    undo: {edit: freeze, above: gate}
    flows:
      known/writer-below-gate-never-runs-catalog.yaml: [flowframe, notebook]

- id: written-column-order
  title: A file that is written below a join, a pivot or a select gets its columns in another order
  family: column-order
  releases: '>=0.23.2'
  silent: true
  reach: 5
  source: JoinHandlersMixin._handle_standard_join
  rules:
  - nodes: [output, database_writer, catalog_writer, cloud_storage_writer]
    symptoms: mismatch/column-order
    undo: {edit: freeze, above: [join, cross_join, pivot, select]}
    workaround: 'Split the flow below the join or cross_join or pivot or select node: write its result to a Parquet file,
      and read that.'
    in_script:
    - advice: select the columns in the engine's order before they are written
      replace:
        \.(?:collect\(\)\.)?(?:sink|write)_(?:csv|parquet|excel|ipc|ndjson|avro)\(: .select(${types|list})\g<0>
        ff\.write_\w+\(\s*\w+(?=,): \g<0>.select(${types|list})
    flows:
      known/written-column-order.yaml: [polars, flowframe, project, notebook]
      known/saved-select-position-written.yaml: [polars]
