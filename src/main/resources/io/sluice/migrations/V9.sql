-- Set if the row's last hash is that of the last record of a split, which may have been cut off:
-- that record's number, the prefix that its file had, and whether it has passed.
alter table sluice_taken add column if not exists last_record bigint;
alter table sluice_taken add column if not exists last_stem varchar;
alter table sluice_taken add column if not exists last_passed boolean;

-- An unfinished file of a route, whose receiver has refused every record that was tried.
create table if not exists sluice_refused_file (
  process varchar not null,
  name_digest varchar not null,
  name varchar not null,
  identity_digest varchar not null,
  modified bigint not null,
  -- The first such run gives the file its place among the others. The latest has its counts.
  first_run bigint not null,
  run_id bigint not null,
  refused_at timestamp with time zone not null,
  state varchar not null,
  primary key (process, name_digest)
);

-- The records that are left of such a file. They are held when a later file goes ahead of it.
create table if not exists sluice_refused_record (
  process varchar not null,
  name_digest varchar not null,
  record_number bigint not null,
  hash bigint,
  last_stem varchar,
  row_key varchar,
  content varchar not null,
  place varchar,
  message varchar not null,
  primary key (process, name_digest, record_number)
);
