flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  execution_location: local
nodes: []
_parity:
  format: 1
  program: ['df1 = ff.FlowFrame({''b'': [''b'', ''b'', ''b'', ''b'', ''b'', ''b'']})', df2 = df1.group_by().head()]
