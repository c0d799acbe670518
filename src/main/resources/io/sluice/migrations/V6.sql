-- Digests of what the table had in a record's place when it was held. No row means that it had nothing.
create table if not exists sluice_baseline (
  record_id bigint primary key,
  digests varchar not null
);

-- All the fields of a held record as delivered, where its declared columns do not tell them.
create table if not exists sluice_record_fields (
  record_id bigint primary key,
  fields varchar not null
);

-- The columns and headers by which the live records of a load were last read.
create table if not exists sluice_layout (
  process varchar primary key,
  fields varchar not null
);

-- The columns of the target tables as they were declared at the latest start.
create table if not exists sluice_declared_column (
  table_name varchar not null,
  column_name varchar not null,
  kind varchar not null,
  digits bigint not null,
  decimals bigint not null,
  characters bigint,
  in_key boolean not null,
  primary key (table_name, column_name)
);
