flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings: {}
nodes: []
_parity:
  format: 1
  program:
  - "df1 = ff.from_dict({'a': [1, 2], 'b': [1, 1]})"
  - "df2 = df1.with_columns(x=ff.col('a').max().over(['a'], 'b'))"
