flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  execution_location: local
nodes: []
_parity:
  format: 1
  program: ['df1 = ff.from_dict({''a'': [7, 7]})', 'df2 = df1.with_columns(ff.col(''a'') == ff.col(''a'').is_in([0.5]))']
