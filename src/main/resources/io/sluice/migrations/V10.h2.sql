-- A trigger has only the rights of the user who writes to its table.
grant insert on sluice_new_key to public;
