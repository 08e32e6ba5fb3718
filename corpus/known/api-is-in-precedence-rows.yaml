flowfile_version: 0.23.3
flowfile_id: 1
flowfile_name: flow
flowfile_settings:
  execution_location: local
nodes: []
_parity:
  format: 1
  program: ['df1 = ff.from_dict({''a'': [12, 12], ''d'': [12, 1], ''e'': [''bBB'', ''ab'']})', 'df17 = df1.filter(((ff.col(''d'')
      >= ff.col(''a'')) == ff.col(''e'').is_in([])))']
