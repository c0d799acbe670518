-- Runs with Sluice's rights and search path, so whoever edits a synced table needs neither.
create or replace function sluice_log_change() returns trigger
language plpgsql security definer set search_path from current as $$
begin
  if tg_op = 'TRUNCATE' then
    insert into sluice_change (feed, deleted) values (tg_argv[0], false);
    return null;
  end if;
  if old.unid is not null then
    insert into sluice_change (feed, unid, deleted) values (tg_argv[0], old.unid, tg_op = 'DELETE');
  end if;
  if new.unid is not null and new.unid is distinct from old.unid then
    insert into sluice_change (feed, unid, deleted) values (tg_argv[0], new.unid, false);
  end if;
  return null;
end $$;
revoke all on function sluice_log_change() from public;
