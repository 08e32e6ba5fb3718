flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes: []
_parity:
  format: 1
  program: [df1 = ff.FlowFrame(), df30 = df1.with_columns(ff.when(ff.col('e').str.strip_chars_start() >= ff.lit('BAA')).then(ff.col('e').str.strip_chars_start()).when(ff.col('l').list.tail().list.get(ff.date())).then(ff.lit('c')))]
