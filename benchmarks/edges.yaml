# For edges.py, and model-labelled.

# The lines of each FLOW.parity.toml. The scripts write a null in their own way, and infer types from fewer rows.
every_flow:
- by_value = true
- accept.engine-failures = true
- input."*".typed = true
- input."*".never_empty = true
one_flow:
  revenue: input."sales.csv".never_null = ["order_id"]
  best_customers: input."sales.csv".never_null = ["order_id"]
  subscriptions: accept.subscriptions-flow-1e174c = true  # the script refuses an `as_of` that is no date
  library_fines: accept.library-fines-flow-fe4e79 = true  # likewise

# The mutants that no rows can tell from the right script: the start of each change, with the reason.
equivalent:
  best_customers:
    "line 3: True -> False": Dates as text have the same latest one, and are written alike.
  claims:
    "line 19: 'inner' -> 'left'": A claim without a policy has no cover, so the next filter drops it.
    "line 32: pl.col('payable').sum().round(2) ->": It adds whole cents, so only the last digits of a sum differ.
    "line 32: 2 -> 3": It adds whole cents.
  commissions:
    "line 3: True -> False": No date is used.
  help_desk:
    "line 14: True -> False": The text means the same as a regular expression.
    "line 23: True -> False": A split never gives an empty list.
  hotel_stays:
    "line 31: pl.col('net').sum().round(2) ->": It adds whole cents, so only the last digits of a sum differ.
    "line 31: 2 -> 3": It adds whole cents.
  library_fines:
    "line 33: pl.col('fine').sum().round(2) ->": It adds whole cents, so only the last digits of a sum differ.
    "line 33: 2 -> 3": It adds whole cents.
  payroll:
    "line 11: pl.col('hours') > 40 -> pl.col('hours') >= 40": At 40 hours, both branches give 0.
    "line 16: pl.col('pay').sum().round(2) ->": It adds whole cents, so only the last digits of a sum differ.
    "line 16: 2 -> 3": It adds whole cents.
  product_fuzzy_match:
    "line 8: 80": The filter below it keeps no row.
    "line 10: 80": A score is at most 1, so the filter keeps no row.
    "line 10: nal_name_vs_supplier_name_levenshtein') >= 80 -> rnal_name_vs_supplier_name_levenshtein') > 80": Likewise.
  receivables:
    "line 18: pl.col('balance').sum().round(2) ->": It adds whole cents, so only the last digits of a sum differ.
    "line 18: 2 -> 3": It adds whole cents.
  shipping:
    "line 29: 'inner' -> 'left'": A parcel without a tariff has no freight, so both filters on the freight drop it.
    "line 44: pl.col('freight').sum().round(2) ->": It adds whole cents, so only the last digits of a sum differ.
    "line 44: 2 -> 3": It adds whole cents.
  subscriptions:
    "line 17: True -> False": The text means the same as a regular expression.
    "line 25: pl.col('mrr').sum().round(2) ->": It adds whole cents, so only the last digits of a sum differ.
    "line 25: 2 -> 3": It adds whole cents.
    "line 30: 2 -> 3": It adds whole cents.
    "line 30: pl.col('mrr').sum().round(2) ->": It adds whole cents, so only the last digits of a sum differ.
  survey_results_pivot:
    "line 6: True -> False": It changes the order of a frame's columns, which is no part of parity.
