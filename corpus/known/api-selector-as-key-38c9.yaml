flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  execution_location: local
nodes: []
_parity:
  format: 1
  program: ['df1 = ff.from_dict({''m'': [{''x'': 8}, {''x'': 2}]})', df5 = df1.sort(ff.string())]
