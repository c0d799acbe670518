@import io.sluice.internal.operate.errors.ErrorCodeCount
@param Ui ui
@param io.sluice.internal.operate.errors.QuarantineCounts counts
<table id="codes">
  <thead><tr><th>Code</th><th>Process</th><th class="number">Rows</th><th>Waits for</th><th>Open since</th><th>Last seen</th></tr></thead>
  <tbody>
  @for(ErrorCodeCount error : counts.codes())
    <tr>
      <th scope="row"><a class="code" href="${error.openRows() == 0 ? Ui.linkTo(error.process()) : Ui.link("/quarantine", "process", error.process(), "code", error.code())}">${error.code()}</a></th>
      <td><a class="plain" href="${Ui.linkTo(error.process())}">${error.process()}</a></td>
      <td class="number" data-label="Rows">${Ui.number(error.openRows())}</td>
      <td data-label="Waits for" class="long">${error.waitsFor()}</td>
      <td data-label="Open since">@template.ago(ui, error.firstSeen())</td>
      <td data-label="Last seen">@template.ago(ui, error.lastSeen())</td>
    </tr>
  @endfor
  </tbody>
</table>
