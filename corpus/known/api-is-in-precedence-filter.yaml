flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  execution_location: local
nodes: []
_parity:
  format: 1
  program: ['df1 = ff.from_dict({''a'': [12, 11], ''b'': [''aBa'', ''BB'']})', 'df20 = df1.filter(((ff.col(''a'') != 12)
      == ff.col(''b'').is_in([''aBa''])))']
