option: joblib
workers: null  # one for each core, up to four
address: null
