@param Ui ui
@param String shown
<header>
  <div><h1>${shown}</h1><p>Small messages are stored at once, and delivered in packages of one transaction each.</p></div>
  <nav class="tabs" aria-label="Messages or packages">
    @for(String tab : java.util.List.of("Messages", "Packages"))
      <a href="${Ui.link(tab.equals("Messages") ? "/messages" : "/packages", "process", ui.asked("process").isEmpty() ? null : ui.asked("process"))}" aria-current="${tab.equals(shown) ? "true" : null}">${tab}</a>
    @endfor
  </nav>
</header>
