-- Who did what.
create sequence if not exists sluice_audit_id;
create table if not exists sluice_audit_entry (
  id bigint primary key,
  acted_at timestamp with time zone not null,
  actor varchar not null,
  action varchar not null,
  process varchar,
  records bigint,
  detail varchar
);

create or replace view sluice_audit as
select id, acted_at, actor, action, process, records, detail from sluice_audit_entry;

-- Has a row once a node has run with sluice.notify.to, so that nothing older is told.
create table if not exists sluice_notifying (since timestamp with time zone not null);

-- The runs that have failed or were rejected, until they have been considered for a notice.
create table if not exists sluice_mishap (run_id bigint not null);

-- The errors that the latest notice about them has called open.
create table if not exists sluice_told (
  process varchar not null,
  code varchar not null,
  primary key (process, code)
);

-- What has yet to be sent.
create sequence if not exists sluice_notice_id;
create table if not exists sluice_notice (
  id bigint primary key,
  event varchar not null,
  process varchar not null,
  code varchar,
  open_rows bigint,
  run_id bigint,
  source varchar,
  summary varchar not null,
  noted_at timestamp with time zone not null
);

-- A file.expect that is being watched, and the latest file that has come for it.
create table if not exists sluice_expectation (
  process varchar not null,
  pattern varchar not null,
  since timestamp with time zone not null,
  seen_run bigint not null,
  arrived_at timestamp with time zone,
  -- The files in the inbox that have been counted: name, slash and time, with two slashes between.
  waiting varchar not null,
  primary key (process, pattern)
);

-- The mails that have been dealt with. A mailbox may offer one again, or to two nodes.
create table if not exists sluice_mail (digest varchar primary key);
