-- A table with a key that Sluice has created, and that has had no large delivery yet.
create table if not exists sluice_new_table (
  table_name varchar primary key,
  -- These are set while the first load of that process does without the table's primary key.
  process varchar,
  table_sql varchar,
  key_name varchar,
  key_columns varchar
);
