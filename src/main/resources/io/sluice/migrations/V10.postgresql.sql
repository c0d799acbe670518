-- Logs the new keys of one statement. Its arguments are the feed and the numbers of the key's columns.
-- It must not fail a user's statement, whatever has become of those columns or of the log.
create or replace function sluice_log_keys() returns trigger
language plpgsql security definer as $$
declare
  columns text;
begin
  select string_agg(quote_ident(attname), ', ' order by array_position(tg_argv, attnum::text))
  into columns
  from pg_attribute
  where attrelid = tg_relid and attnum::text = any (tg_argv) and not attisdropped;
  if columns is not null and to_regclass('sluice_new_key') is not null then
    execute format(
      'insert into sluice_new_key (feed, new_keys)
       select $1, case when count(*) <= 50000 then json_agg(k)::text end
       from (select jsonb_build_array(%s) as k from sluice_new %s limit 50001) keys
       having count(*) > 0',
      columns,
      case tg_op when 'UPDATE' then format('except select jsonb_build_array(%s) from sluice_old', columns) end)
    using tg_argv[0];
  end if;
  return null;
end $$;
revoke all on function sluice_log_keys() from public;

-- With the temporary schema last, no writer can put a table of its own in the log's place.
do $$
begin
  execute format('alter function sluice_log_keys() set search_path = pg_catalog, %I, pg_temp', current_schema());
end $$;
