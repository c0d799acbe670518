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
