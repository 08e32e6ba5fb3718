flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes: []
_parity:
  format: 1
  program: ['df1 = ff.from_dict({''a\\b'': []})', df3 = df1.filter(ff.col('a\\b') == 2)]
