-- The table whose rows a sync's agreements are about.
create table if not exists sluice_agreed_table (
  process varchar primary key,
  feed varchar not null
);
