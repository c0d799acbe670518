-- The processes whose open errors are all in sluice_error_index, with the definition that found them.
create table if not exists sluice_indexed_process (
  process varchar primary key,
  fingerprint varchar not null
);

-- Hashes of the open errors of a block of records. The version rises when a block gets an entry.
create sequence if not exists sluice_error_index_version;
create table if not exists sluice_error_index (
  process varchar not null,
  first_id bigint not null,
  version bigint not null,
  entries bytea not null,
  primary key (process, first_id)
);
create index if not exists sluice_error_index_since on sluice_error_index (process, version);

-- For each table in a digest, a line of hashes of its rows, which tell whether it has only grown.
alter table sluice_watched add column if not exists hashes varchar;
