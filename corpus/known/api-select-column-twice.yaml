flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  execution_location: local
nodes: []
_parity:
  format: 1
  program: ['df1 = ff.from_dict({''c'': [6, 0]})', df2 = df1.with_columns(x=ff.lit('b')), 'df6 = df2.select(ff.col(''x''),
      ff.col(''x'').alias(''a''))']
