-- The rules in spite of which an operator lets a record pass: a line for each, with its code and the reason.
alter table sluice_record add column if not exists acceptance varchar;

-- A rule that a loaded row breaks. The warning is deleted once it no longer applies.
create table if not exists sluice_warning (
  process varchar not null,
  -- Identifies the row: by its key, or else by all its values.
  slot varchar not null,
  code varchar not null,
  row_key varchar,
  message varchar not null,
  acceptance varchar,
  delivery_id bigint,
  source varchar,
  line bigint,
  opened_at timestamp with time zone not null,
  primary key (process, slot, code)
);

create or replace view sluice_warnings as
select process, code, row_key, message || coalesce(' (' || acceptance || ')', '') as message,
  delivery_id as delivery, source, line, opened_at
from sluice_warning;

-- A digest of what the rules of a process read when all its loaded rows were last checked.
create table if not exists sluice_watched (
  process varchar primary key,
  digest varchar not null
);

-- The warnings that the latest notice about them has called open.
create table if not exists sluice_told_warning (
  process varchar not null,
  code varchar not null,
  primary key (process, code)
);

-- The delivery that a record's source and line are of, once a later one has repeated it.
alter table sluice_record add column if not exists first_delivery_id bigint;
