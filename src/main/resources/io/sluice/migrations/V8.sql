-- What the view sluice_deliveries shows of a delivery, which outlasts its runs.
alter table sluice_delivery add column if not exists sha256 varchar;
alter table sluice_delivery add column if not exists archived varchar;
alter table sluice_delivery add column if not exists inserted bigint;
alter table sluice_delivery add column if not exists updated bigint;
alter table sluice_delivery add column if not exists removed bigint;
alter table sluice_delivery add column if not exists skipped bigint;
alter table sluice_delivery add column if not exists held bigint;
alter table sluice_delivery add column if not exists released bigint;
alter table sluice_delivery add column if not exists message varchar;
alter table sluice_delivery add column if not exists finished_at timestamp with time zone;
alter table sluice_delivery add column if not exists undone_at timestamp with time zone;
alter table sluice_delivery add column if not exists order_value varchar;
-- The earlier delivery whose rows this one has had again, and has skipped.
alter table sluice_delivery add column if not exists repeats_id bigint;

update sluice_delivery d set (inserted, updated, removed, skipped, held, released, message, finished_at) = (
  select r.inserted, r.updated, r.removed, r.skipped, r.held, r.released, r.message, r.finished_at
  from sluice_run r where r.id = d.finished_by)
where exists (select 1 from sluice_run r where r.id = d.finished_by);

alter table sluice_appended add column if not exists delivery_id bigint;

-- The delivery that has superseded a record.
alter table sluice_record add column if not exists closed_by bigint;

-- A delivery in the journal of a load. Its place is its rank in the order of the deliveries.
create table if not exists sluice_journal (
  delivery_id bigint primary key,
  process varchar not null,
  name varchar,
  place bigint not null,
  run_id bigint not null,
  state varchar not null,
  scope varchar not null,
  unlisted varchar not null,
  late boolean not null,
  valid_at timestamp with time zone not null,
  changed_at timestamp with time zone not null,
  -- How far a query had been read before it.
  read_before varchar,
  -- Those that were declared for a first load, with commas between them.
  first_columns varchar
);
create index if not exists sluice_journal_place on sluice_journal (process, place);

-- What loaded before there was a journal cannot be undone, and no file can be put before it.
insert into sluice_journal
select id, process, name, id, id, 'expired', 'named', 'none', false,
  coalesce(finished_at, current_timestamp), coalesce(finished_at, current_timestamp), null, null
from sluice_delivery d
where (outcome is null or (outcome = 'done' and name is not null))
  and not exists (select 1 from sluice_journal j where j.delivery_id = d.id);

-- The entries of the journal, in LZ4 blocks. A revision replaces a delivery's earlier entries for its keys.
create sequence if not exists sluice_journal_block_id;
create table if not exists sluice_journal_block (
  delivery_id bigint not null,
  id bigint not null,
  revision bigint not null,
  undone boolean not null,
  has_records boolean not null,
  bytes bigint not null,
  content bytea not null,
  primary key (delivery_id, id)
);

-- The version of the row that has deleted a key, so that an older row does not bring the key back.
create table if not exists sluice_deleted_key (
  slot varchar not null,
  process varchar not null,
  delivery_id bigint not null,
  version varchar not null
);
create index if not exists sluice_deleted_key_slot on sluice_deleted_key (slot);
create index if not exists sluice_deleted_key_delivery on sluice_deleted_key (delivery_id);

create or replace view sluice_deliveries as
select d.id, d.process, d.name as source, d.sha256 as digest, d.archived, d.order_value,
  coalesce(j.place, d.id) as place, coalesce(j.late, false) as late,
  case when d.undone_at is not null then 'undone' else coalesce(d.outcome, 'running') end as status,
  d.inserted + d.updated + d.skipped + d.held as selected,
  d.inserted, d.updated, d.removed, d.skipped, d.held, d.released,
  d.finished_by as run, d.finished_at, d.undone_at, d.message
from sluice_delivery d
left join sluice_journal j on j.delivery_id = d.id;

-- A gap in the counter of file.order is a missing delivery too.
alter table sluice_absence add column if not exists place varchar default 'file.expect' not null;

create or replace view sluice_errors as
select e.record_id as held_id, r.process, e.code, e.place, e.message,
  case when r.status = 'held' and not e.mended then 'open' else 'resolved' end as status
from sluice_error e
join sluice_record r on r.id = e.record_id
union all
select null, process, 'DELIVERY_MISSING', place, message,
  case when resolved_at is null then 'open' else 'resolved' end
from sluice_absence;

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

-- Lists calls by status or process. The status comes first, so that no search by an event's key takes this index.
create index if not exists sluice_call_status on sluice_call (status, process, sequence_no);

-- A log of the keys that have come into the table of a bapi process's events. Its triggers have the feed's name.
create table if not exists sluice_key_feed (
  feed varchar primary key,
  -- The state of the table and its triggers when those were created.
  table_state varchar,
  -- Whether a run has dealt with every event that came before the triggers.
  complete boolean not null
);

create table if not exists sluice_new_key (
  feed varchar not null,
  id bigint generated by default as identity (cache 1000),
  -- A JSON array of keys, each an array of its values. Null if any key may be new.
  new_keys varchar,
  primary key (feed, id)
);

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

-- The queue of a package process has partitions, counted from 0. Each has its own two ends.
alter table sluice_intake add column if not exists partition_no bigint default 0 not null;
-- How many there are, in each row.
alter table sluice_intake add column if not exists partitions bigint default 1 not null;
-- How many keys it has been given.
alter table sluice_intake add column if not exists keys_given bigint default 0 not null;
alter table sluice_queue add column if not exists partition_no bigint default 0 not null;

alter table sluice_message add column if not exists partition_no bigint default 0 not null;
drop index if exists sluice_message_place;
create index sluice_message_place on sluice_message (process, partition_no, place);

alter table sluice_siding add column if not exists partition_no bigint default 0 not null;
drop index if exists sluice_siding_due;
create index sluice_siding_due on sluice_siding (process, partition_no, due);

alter table sluice_instance add column if not exists partition_no bigint default 0 not null;
drop index if exists sluice_instance_opened;
create index sluice_instance_opened on sluice_instance (process, partition_no, opened_at);

-- The partition that each key has been given, in a process with more than one.
create table if not exists sluice_key (
  process varchar not null,
  correlation varchar not null,
  partition_no bigint not null,
  -- No message with this key has a later place in that partition.
  last_place bigint not null,
  primary key (process, correlation)
);

-- A table with a key that Sluice has created, and that has had no large delivery yet.
create table if not exists sluice_new_table (
  table_name varchar primary key,
  -- These are set while the first load of that process does without the table's primary key.
  process varchar,
  table_sql varchar,
  key_name varchar,
  key_columns varchar
);

-- Rises with each transaction that has had the lock of the partition.
alter table sluice_queue add column if not exists version bigint default 0 not null;
