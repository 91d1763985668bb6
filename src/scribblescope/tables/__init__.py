"""Tables in and out: CSV, Excel and Parquet."""
