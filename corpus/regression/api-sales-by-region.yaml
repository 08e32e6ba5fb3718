flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes:
- id: 1
  type: manual_input
  x_position: 0
  is_start_node: true
  description: '3 cols, 4 rows: region, units, price'
  node_reference: null
  group_id: null
  outputs: [2]
  setting_input:
    cache_results: false
    output_field_config: null
    raw_data_format:
      columns:
      - name: region
        data_type: String
      - name: units
        data_type: Int64
      - name: price
        data_type: Float64
      data:
      - [north, south, north, west]
      - [3, 5, 4, 1]
      - [2.5, 4.0, 1.5, 8.0]
- id: 2
  type: filter
  x_position: 200
  is_start_node: false
  description: Drop single units
  node_reference: null
  group_id: null
  input_ids: [1]
  outputs: [3]
  setting_input:
    cache_results: false
    output_field_config: null
    filter_input:
      mode: advanced
      basic_filter: null
      advanced_filter: ([units] > 1)
      filter_type: null
    split_mode: false
- id: 3
  type: formula
  x_position: 400
  is_start_node: false
  description: revenue = ([units] * [price])
  node_reference: null
  group_id: null
  input_ids: [2]
  outputs: [4]
  setting_input:
    cache_results: false
    output_field_config: null
    function:
      field:
        name: revenue
        data_type: Auto
      function: ([units] * [price])
    functions:
    - field:
        name: revenue
        data_type: Auto
      function: ([units] * [price])
- id: 4
  type: group_by
  x_position: 600
  is_start_node: false
  description: 'By region: sum(revenue)'
  node_reference: null
  group_id: null
  input_ids: [3]
  outputs: [5]
  setting_input:
    cache_results: false
    output_field_config: null
    groupby_input:
      agg_cols:
      - old_name: region
        agg: groupby
        new_name: region
        output_type: null
      - old_name: revenue
        agg: sum
        new_name: total
        output_type: null
- id: 5
  type: sort
  x_position: 800
  is_start_node: false
  description: Sort by total desc
  node_reference: null
  group_id: null
  input_ids: [4]
  setting_input:
    cache_results: false
    output_field_config: null
    sort_input:
    - column: total
      how: desc
_parity:
  format: 1
  program: ['df1 = ff.from_dict({''region'': [''north'', ''south'', ''north'', ''west''], ''units'': [3, 5, 4, 1], ''price'':
      [2.5, 4.0, 1.5, 8.0]})', 'df2 = df1.filter(ff.col(''units'') > 1, description=''Drop single units'')', df3 = df2.with_columns((ff.col('units')
      * ff.col('price')).alias('revenue')), df4 = df3.group_by('region').agg(ff.col('revenue').sum().alias('total')),
    'df5 = df4.sort(''total'', descending=True)']
