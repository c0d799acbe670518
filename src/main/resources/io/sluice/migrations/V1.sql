-- H2 commits each of these statements by itself, so each must be safe to run twice.

create table if not exists sluice_process (
  name varchar primary key,
  fingerprint varchar not null,
  -- Counts operators' actions, so that a run notices when what it read is out of date.
  edits bigint default 0 not null,
  read_through varchar
);

create table if not exists sluice_schedule (
  process varchar primary key,
  fired_through timestamp with time zone not null
);

create sequence if not exists sluice_trigger_id;
create table if not exists sluice_trigger (
  id bigint primary key,
  process varchar not null,
  cause varchar not null,
  is_full boolean not null,
  -- Whether an operator's action on held records has caused it.
  for_records boolean default false not null,
  -- Set once a staged delivery answers this trigger.
  delivery_id bigint
);

-- One row for each "trigger --force" that no delivery has used yet.
create table if not exists sluice_force (
  id bigint primary key,
  process varchar not null
);

create sequence if not exists sluice_run_id;
create table if not exists sluice_run (
  id bigint primary key,
  process varchar not null,
  cause varchar not null,
  source varchar,
  status varchar not null,
  selected bigint default 0 not null,
  inserted bigint default 0 not null,
  updated bigint default 0 not null,
  removed bigint default 0 not null,
  skipped bigint default 0 not null,
  held bigint default 0 not null,
  released bigint default 0 not null,
  started_at timestamp with time zone not null,
  finished_at timestamp with time zone,
  message varchar,
  log varchar
);
create index if not exists sluice_run_process on sluice_run (process, id);

-- The run of a process that has begun and not finished, and how far it has committed.
create table if not exists sluice_progress (
  process varchar primary key,
  run_id bigint not null,
  -- Set while a staged delivery waits to be finished.
  delivery_id bigint,
  records bigint not null
);

-- A delivery has the id of the run that staged it.
create table if not exists sluice_delivery (
  id bigint primary key,
  process varchar not null,
  name varchar,
  stamp varchar,
  digest varchar,
  records bigint not null,
  read_through varchar,
  -- How it ended, and in which run.
  outcome varchar,
  finished_by bigint
);
create index if not exists sluice_delivery_process on sluice_delivery (process, id);
create index if not exists sluice_delivery_stamp on sluice_delivery (stamp);
create index if not exists sluice_delivery_digest on sluice_delivery (digest);

-- The bytes of an unfinished delivery, in LZ4 blocks.
create table if not exists sluice_block (
  delivery_id bigint not null,
  n bigint not null,
  bytes bigint not null,
  content bytea not null,
  primary key (delivery_id, n)
);

create sequence if not exists sluice_record_id;
create table if not exists sluice_record (
  id bigint primary key,
  process varchar not null,
  status varchar not null,
  -- What a later record is matched by, for as long as this one is live.
  slot varchar,
  live boolean not null,
  row_key varchar,
  source varchar,
  line bigint,
  payload varchar not null,
  content varchar not null,
  fixed_content varchar,
  characters bigint not null,
  delivery_id bigint,
  group_key varchar,
  group_size bigint,
  version bigint not null,
  held_at timestamp with time zone not null,
  seen_at timestamp with time zone,
  resolved_at timestamp with time zone
);

-- The slot that a record had before a fix changed its key.
create table if not exists sluice_former_slot (
  record_id bigint primary key,
  process varchar not null,
  slot varchar not null
);
create index if not exists sluice_former_slot_slot on sluice_former_slot (slot);

-- Closing a record leaves its errors untouched: the views derive their status.
create table if not exists sluice_error (
  record_id bigint not null,
  n bigint not null,
  code varchar not null,
  place varchar,
  message varchar not null,
  missing_value varchar,
  opened_at timestamp with time zone not null,
  mended boolean not null,
  primary key (record_id, n)
);

create table if not exists sluice_wait (
  process varchar not null,
  code varchar not null,
  waits_for varchar not null,
  primary key (process, code)
);

create table if not exists sluice_action (
  record_id bigint not null,
  version bigint not null,
  action varchar not null,
  actor varchar not null,
  acted_at timestamp with time zone not null,
  detail varchar,
  primary key (record_id, version)
);

-- Numbers that must have no gaps, which a sequence would leave.
create table if not exists sluice_counter (
  name varchar primary key,
  next_value bigint not null
);

-- A BAPI call. An event that was baselined has a negative number, and is no call.
create table if not exists sluice_call (
  sequence_no bigint primary key,
  process varchar not null,
  event_key varchar not null,
  status varchar not null,
  -- What the call held, and the mapping under which that can be compared.
  digest bigint not null,
  mapping bigint not null,
  -- The held record that it was made of, if any.
  record_id bigint,
  record_version bigint,
  response varchar,
  answered_at timestamp with time zone
);

-- The processes that have made a call or were baselined, with each function that they have used.
create table if not exists sluice_caller (
  process varchar not null,
  function_name varchar not null,
  key_columns varchar not null,
  needs_ping boolean not null
);

-- The event of a call that is on its way, as it is to be held if no answer is recorded.
create table if not exists sluice_flight (
  sequence_no bigint primary key,
  process varchar not null,
  slot varchar not null,
  row_key varchar,
  source varchar,
  line bigint,
  payload varchar not null,
  content varchar not null,
  delivery_id bigint
);

-- A flat file that has not appeared yet. It holds the calls of its process from first_no on.
create table if not exists sluice_flat_file (
  first_no bigint primary key,
  process varchar not null,
  hidden_name varchar not null,
  header varchar not null,
  bytes bigint not null,
  -- Set once the file is complete.
  final_name varchar
);

create or replace view sluice_calls as
select c.process, c.sequence_no, c.event_key,
  case when c.sequence_no >= f.first_no and f.final_name is null then 'sending'
    when c.status = 'unposted' then 'refused' else c.status end as status,
  c.response
from sluice_call c
left join sluice_flat_file f on f.process = c.process
where c.sequence_no >= 0;

-- The stretches of records of a file or a Kafka message that a user's route has finished.
create table if not exists sluice_passed (
  process varchar not null,
  identity_digest varchar not null,
  first_record bigint not null,
  last_record bigint not null,
  run_id bigint not null,
  primary key (identity_digest, process, first_record)
);

-- The error DELIVERY_MISSING, which belongs to no record.
create table if not exists sluice_absence (
  process varchar not null,
  pattern varchar not null,
  message varchar not null,
  first_seen timestamp with time zone not null,
  last_seen timestamp with time zone not null,
  resolved_at timestamp with time zone
);

create or replace view sluice_runs as
select id, process, cause, source, status, selected, inserted, updated, removed, skipped, held,
  released, started_at, finished_at, message
from sluice_run;

create or replace view sluice_held as
select id, process, source, line, row_key, payload, status, held_at, resolved_at
from sluice_record;

create or replace view sluice_errors as
select e.record_id as held_id, r.process, e.code, e.place, e.message,
  case when r.status = 'held' and not e.mended then 'open' else 'resolved' end as status
from sluice_error e
join sluice_record r on r.id = e.record_id
union all
select null, process, 'DELIVERY_MISSING', 'file.expect', message,
  case when resolved_at is null then 'open' else 'resolved' end
from sluice_absence;

create or replace view sluice_open_errors as
select r.process, e.code, count(distinct r.id) as open_rows, min(e.opened_at) as first_seen,
  max(case when r.seen_at > e.opened_at then r.seen_at else e.opened_at end) as last_seen,
  coalesce(w.waits_for, 'a corrected delivery, or an operator') as waits_for
from sluice_record r
join sluice_error e on e.record_id = r.id
left join sluice_wait w on w.process = r.process and w.code = e.code
where r.status = 'held' and not e.mended
group by r.process, e.code, w.waits_for
union all
select process, 'DELIVERY_MISSING', 0, min(first_seen), max(last_seen), 'a file ' || min(pattern)
from sluice_absence where resolved_at is null group by process;
