flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes: []
_parity:
  format: 1
  program: ['df1 = ff.from_dict({''b'': [''a'', ''ab'']})', df3 = df1.with_row_index(), 'df4 = df3.rename({''b'': ''x''})']
