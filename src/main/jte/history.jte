@import io.sluice.internal.operate.control.AuditTrail.Entry
@param AuditPage.View it
@param Ui ui
<header>
  <div><h1>Who did what</h1><p>Every action of an operator, by command, console or API.</p></div>
  <form class="filters" action="/history">@template.choice(ui, "process", "All processes", it.processes())<noscript><button>Show</button></noscript></form>
</header>
<section class="card">
  @if(it.entries().rows().isEmpty())
    @template.empty("history", "Nobody has stepped in", "Triggers, fixes, discards and settlements are recorded here.")
  @else
    <table>
      <thead><tr><th>Action</th><th>By</th><th>Process</th><th>What</th><th>When</th></tr></thead>
      <tbody>
      @for(Entry entry : it.entries().rows())
        <tr>
          <th scope="row">${entry.action()}</th>
          <td><a class="plain" href="${Ui.link("/history", "actor", entry.actor())}">${Ui.shown(entry.actor(), 80)}</a></td>
          <td>${entry.process()}</td>
          <td class="long">@if(entry.records() != null)${Ui.count(entry.records(), "record")} @endif@if(entry.detail() != null)<small>${Ui.shown(entry.detail(), 400)}</small>@endif</td>
          <td><time>${ui.time(entry.actedAt())}</time></td>
        </tr>
      @endfor
      </tbody>
    </table>
  @endif
</section>
@template.pager(ui, it.entries().next())
