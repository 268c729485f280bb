vim.filetype.add({ extension = { rules = "enfilade" } })
vim.api.nvim_create_autocmd("FileType", {
  pattern = "enfilade",
  callback = function()
    vim.lsp.start({ name = "enfilade", cmd = { "enfilade", "lsp" } })
  end,
})
