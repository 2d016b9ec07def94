// Two small tools that the other scripts share.
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// A page that was opened from disk may not fetch a file, but it may load a script. So each data
// file is a script that leaves its value on its own tag: see data_script in downloads.py.
function loadData(address) {
  return new Promise((resolve, reject) => {
    const script = element("script", { src: address, onerror: reject });
    script.onload = () => resolve(script.data);
    document.head.append(script);
  });
}
