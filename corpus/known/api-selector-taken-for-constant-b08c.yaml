flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  execution_location: local
nodes: []
_parity:
  format: 1
  program: ['df1 = ff.from_dict({''h'': [[], []]})', df4 = df1.with_columns(x=ff.col('h').list.get(ff.string()))]
