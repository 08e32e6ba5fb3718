flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  execution_location: local
nodes: []
_parity:
  format: 1
  program: ['df1 = ff.FlowFrame({''j_right'': [''a'', ''a''], ''gg'': [''ß'', ''€ςb'']})', df23 = df1.with_columns((~ff.col('gg').str.contains(ff.col('j_right').name.prefix('a'))).arg_true())]
