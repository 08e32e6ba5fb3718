flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes: []
_parity:
  format: 1
  program: [df1 = ff.FlowFrame(), df2 = df1.head()]
