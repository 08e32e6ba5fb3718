flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  description: '2 cols, 3 rows: customer, amount'
  node_reference: null
  group_id: null
  outputs: [2, 3]
  setting_input:
    cache_results: false
    output_field_config: null
    raw_data_format:
      columns:
      - name: customer
        data_type: String
      - name: amount
        data_type: Int64
      data:
      - [a, b, a]
      - [10, 20, 5]
- id: 2
  type: group_by
  x_position: 200
  is_start_node: false
  description: 'By customer: sum(amount)'
  node_reference: null
  group_id: null
  input_ids: [1]
  outputs: [4]
  setting_input:
    cache_results: false
    output_field_config: null
    groupby_input:
      agg_cols:
      - old_name: customer
        agg: groupby
        new_name: customer
        output_type: null
      - old_name: amount
        agg: sum
        new_name: spent
        output_type: null
- id: 3
  type: filter
  x_position: 400
  is_start_node: false
  description: ([amount] >= 10)
  node_reference: null
  group_id: null
  input_ids: [1]
  outputs: [4]
  setting_input:
    cache_results: false
    output_field_config: null
    filter_input:
      mode: advanced
      basic_filter: null
      advanced_filter: ([amount] >= 10)
      filter_type: null
    split_mode: false
- id: 4
  type: join
  x_position: 600
  is_start_node: false
  description: left join on customer
  node_reference: null
  group_id: null
  input_ids: [3]
  right_input_id: 2
  setting_input:
    cache_results: false
    auto_generate_selection: true
    verify_integrity: true
    join_input:
      join_mapping:
      - left_col: customer
        right_col: customer
      left_select:
        select:
        - old_name: customer
        - old_name: amount
      right_select:
        select:
        - old_name: customer
          keep: false
        - old_name: spent
      how: left
    auto_keep_all: true
    auto_keep_right: true
    auto_keep_left: true
_parity:
  format: 1
  program: ['df1 = ff.from_dict({''customer'': [''a'', ''b'', ''a''], ''amount'': [10, 20, 5]})', df2 = df1.group_by('customer').agg(ff.col('amount').sum().alias('spent')),
    df3 = df1.filter(ff.col('amount') >= 10), 'df4 = df3.join(df2, on=''customer'', how=''left'')']
