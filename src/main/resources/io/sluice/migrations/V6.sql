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

-- Where the records of a user's route start, and digests by which that place is known again after an edit.
create table if not exists sluice_top (
  process varchar not null,
  name varchar not null,
  source varchar not null,
  parts varchar not null,
  steps varchar not null,
  primary key (process, name)
);

-- Hashes of the records that a user's route has taken from the latest file of a name, a row for each commit.
-- The last row of a finished file has a stem, by which the file is known when it comes again grown.
create table if not exists sluice_taken (
  name_digest varchar not null,
  process varchar not null,
  n bigint not null,
  hashes varchar not null,
  stem varchar,
  taken_at timestamp with time zone not null,
  primary key (name_digest, process, n)
);

-- Digests of the texts that a message had before a fix or a repeat took their place.
alter table sluice_message add column if not exists former_texts varchar;

-- The files whose messages a package has recorded, by which one is known when it comes again grown.
create table if not exists sluice_message_file (
  delivery_id bigint primary key,
  process varchar not null,
  interface varchar not null,
  first_digest varchar not null,
  messages bigint not null,
  stem_digest varchar not null,
  last_digest varchar not null,
  last_message bigint,
  received_at timestamp with time zone not null
);
create index if not exists sluice_message_file_first on sluice_message_file (first_digest);

-- A file that comes again under its name may be the whole of one that was cut short.
create index if not exists sluice_delivery_name on sluice_delivery (name, id);

-- The stored row that the last, unterminated line of a file has replaced.
create table if not exists sluice_replaced_row (
  process varchar not null,
  name varchar not null,
  content varchar not null,
  replaced_at timestamp with time zone not null,
  primary key (process, name)
);

-- The rows of each file that an append without a key has loaded, as sums of their digests.
create table if not exists sluice_appended (
  process varchar not null,
  name varchar not null,
  records bigint not null,
  first_row bigint not null,
  last_row bigint not null,
  all_rows bigint not null
);
create index if not exists sluice_appended_first on sluice_appended (first_row);
create index if not exists sluice_appended_last on sluice_appended (last_row);
create index if not exists sluice_appended_all on sluice_appended (all_rows);
