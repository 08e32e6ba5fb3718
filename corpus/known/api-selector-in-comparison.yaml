flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  execution_location: local
nodes: []
_parity:
  format: 1
  program: ['df1 = ff.from_dict({''f'': [True, True]})', df4 = df1.with_columns(ff.col('a').filter(ff.col('c').min_by(ff.temporal()))
      == ff.col('f'))]
